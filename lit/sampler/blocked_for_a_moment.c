// A library blocks a list of signals for a moment, and SIGURG is among them. Samples go on after
// that, and on other threads meanwhile. A thread that keeps it blocked is noted.
//
// RUN: %tally-cc -O2 --tally-light -pthread %s -o %t
// RUN: %t && %facts --check 'total_cpu("after") > 100e6 and not report["notes"]' > /dev/null
// RUN: %t long && %facts --check 'total_cpu("beside") > 100e6 < total_cpu("after")' > /dev/null
// RUN: %tally report | grep 'light and native code, are missing .* a thread blocked SIGURG' > /dev/null

#include "../Inputs/burn.h"

#include <pthread.h>
#include <signal.h>

static sigset_t Listed;

KEPT void after(void) { BURN(150); }
KEPT void beside(void) { BURN(150); }

static void *unblockAndWork(void *Unused) {
  pthread_sigmask(SIG_UNBLOCK, &Listed, 0);
  beside();
  return Unused;
}

int main(int Count, char **Arguments) {
  sigset_t Old, Pending;
  sigemptyset(&Listed);
  sigaddset(&Listed, SIGURG);
  sigaddset(&Listed, SIGWINCH);
  pthread_sigmask(SIG_BLOCK, &Listed, &Old);
  if (Count > 1) {
    pthread_t Thread;
    pthread_create(&Thread, 0, unblockAndWork, 0);
    pthread_join(Thread, 0);
    BURN(400);
  }
  sigpending(&Pending);
  pthread_sigmask(SIG_SETMASK, &Old, 0);
  after();
  return sigismember(&Pending, SIGURG);
}
