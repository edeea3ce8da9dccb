// Tally stands in front of a program's handler of SIGBUS, which still runs under the mask that it
// asked for, in a sandbox too.
//
// RUN: %run-cc %O %s && FileCheck %s < %t.expected
// RUN: %run-cc %O -DSANDBOX %s && FileCheck %s < %t.expected
// CHECK: bus=1 user=0 alarm=1
// CHECK-NEXT: bus=1 user=0 alarm=1
// CHECK-NEXT: bus=0 user=1 alarm=1

#include "../Inputs/filters.h"

#include <signal.h>
#include <stdio.h>

static void printMask(int Signal) {
  static int Calls;
  // It stays pending, and so must not print first.
  if (Calls++ == 0)
    raise(SIGBUS);
  sigset_t Now;
  sigprocmask(SIG_BLOCK, NULL, &Now);
  printf("bus=%d user=%d alarm=%d\n", sigismember(&Now, SIGBUS), sigismember(&Now, SIGUSR1),
         sigismember(&Now, SIGALRM));
}

int main(void) {
  sigset_t Alarm;
  sigemptyset(&Alarm);
  sigaddset(&Alarm, SIGALRM);
  sigprocmask(SIG_BLOCK, &Alarm, NULL);
  signal(SIGBUS, printMask);
#ifdef SANDBOX
  struct sock_filter Rules[] = {ANSWER(SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM_OF(Rules));
#endif
  raise(SIGBUS);

  struct sigaction Action = {.sa_handler = printMask, .sa_flags = SA_NODEFER};
  sigaddset(&Action.sa_mask, SIGUSR1);
  sigaction(SIGBUS, &Action, NULL);
  raise(SIGBUS);
}
