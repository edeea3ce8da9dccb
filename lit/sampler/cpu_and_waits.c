// A thread's time is divided into running and blocked, and each goes to its place: also in a thread
// without probes, in a forked child, without the watcher, and without the signal.
//
// RUN: %clang -O2 -DLIBRARY -c %s -o %t.o && %tally-cc %O %s %t.o -o %t
// DEFINE: %{check} = %facts --check '100e6 <= total_cpu("work") < 140e6' \
// DEFINE:   --check 'total_cpu("nap") < 30e6 and len(report["threads"]) == 3' \
// DEFINE:   --check '240e6 <= sum(one["cpu_ns"] for one in report["processes"]) < 320e6' \
// DEFINE:   --check 'total_cpu("in_child") >= 60e6'
// RUN: %t && %{check} --check 'total_cpu("unprobed") >= 60e6 and blocked("usleep") >= 50e6' >/dev/null
// RUN: env TALLY_TIMING=exact %t && %{check} --check 'total_cpu("unprobed") >= 60e6' >/dev/null
// RUN: env TALLY_SAMPLES=0 %t && %{check} >/dev/null
// RUN: %tally-cc %O -static %s %t.o -o %t && %t && %facts --check 'total_cpu("work") >= 90e6' >/dev/null

#include "../Inputs/burn.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void *unprobed(void *Argument);

#ifdef LIBRARY
void *unprobed(void *Argument) {
  BURN(70);
  return Argument;
}
#else
KEPT void work(void) { BURN(110); }
KEPT void nap(void) { usleep(100000); }
KEPT void in_child(void) { BURN(70); }

int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, NULL, unprobed, NULL);
  pthread_join(Thread, NULL);
  work();
  nap();
  if (fork() == 0) {
    in_child();
    exit(0);
  }
  wait(NULL);
}
#endif
