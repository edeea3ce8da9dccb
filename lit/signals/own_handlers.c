// The program sees default actions where it set none, and its own handlers get their signals.
//
// RUN: %run-cc %O %s && %facts | FileCheck %s
// RUN: %run-cc %O -static %s && %facts | FileCheck %s
// CHECK: function onProfile calls=1
// CHECK: function onSegv calls=3
// CHECK: function onUser calls=1
// CHECK: process ended=exit

#include "../Inputs/subject.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

static sigjmp_buf Recovery;
static volatile int Profiled;
static int *volatile Null;

KEPT void onSegv(int Signal) { siglongjmp(Recovery, 1); }
KEPT void onProfile(int Signal) { Profiled = 1; }
KEPT void onUser(int Signal) { puts("user"); }

int main(void) {
  for (int Signal = 1; Signal < SIGRTMIN; ++Signal) {
    struct sigaction Old = {0};
    sigaction(Signal, NULL, &Old);
    printf("%d %d\n", Signal, Old.sa_handler == SIG_DFL);
  }
  printf("%d\n", signal(SIGSEGV, onSegv) == SIG_DFL);
  signal(SIGPROF, onProfile);
  signal(SIGUSR1, onUser);
  for (volatile int Round = 0; Round < 3; ++Round)
    if (sigsetjmp(Recovery, 1) == 0)
      *Null = 1;
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, 1000}}, NULL);
  while (!Profiled)
    WORK();

  // The watcher must not take a signal that the program holds back.
  sigset_t User;
  sigemptyset(&User);
  sigaddset(&User, SIGUSR1);
  sigprocmask(SIG_BLOCK, &User, NULL);
  kill(getpid(), SIGUSR1);
  SLEEP_MS(10);
  puts("unblocking");
  sigprocmask(SIG_UNBLOCK, &User, NULL);
}
