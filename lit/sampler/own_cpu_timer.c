// A timer of the program's on its thread's CPU clock fires on the same tick as Tally's. The samples
// must go to the code that both have interrupted, and not to the program's handler.
//
// DEFINE: %{check} = %facts --check 'cpu("work") > 0.8 * total_cpu("main") > 150e6' > /dev/null
// RUN: %tally-cc -O2 --tally-light %s -o %t && %t && %{check}
// RUN: %t on-alternate-stack && %{check}

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <signal.h>
#include <unistd.h>

static volatile long Ticks;
static void tick(int Signal, siginfo_t *Info, void *Context) { ++Ticks; }

KEPT void work(void) {
  for (volatile long Spin = 0; Spin < 200000; Spin = Spin + 1) {
  }
}

int main(int Count, char **Arguments) {
  int Flags = SA_SIGINFO | (Count > 1 ? SA_ONSTACK : 0);
  sigaction(SIGPROF, &(struct sigaction){.sa_sigaction = tick, .sa_flags = Flags}, NULL);
  struct sigevent Event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
  Event._sigev_un._tid = gettid();
  timer_t Timer;
  timer_create(CLOCK_THREAD_CPUTIME_ID, &Event, &Timer);
  timer_settime(Timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1000000}}, NULL);
  FOR_CPU_MS(300) { work(); }
  return Ticks == 0;
}
