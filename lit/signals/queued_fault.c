// The signal of a fault, sent while the program blocks it, waits for the program with its value.
//
// RUN: %run-cc %O %s && FileCheck %s < %t.expected
// CHECK-COUNT-3: queued 1, value 42

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void sendAndTake(int Signal) {
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, Signal);
  sigprocmask(SIG_BLOCK, &Only, NULL);
  // By then, any thread of Tally's that could take the signal has started.
  usleep(20000);
  sigqueue(getpid(), Signal, (union sigval){.sival_int = 42});
  usleep(20000);
  siginfo_t Info;
  if (sigtimedwait(&Only, &Info, &(struct timespec){.tv_sec = 10}) != Signal)
    return;
  printf("queued %d, value %d\n", Info.si_code == SI_QUEUE, Info.si_value.sival_int);
}

int main(void) {
  sendAndTake(SIGSEGV);
  sendAndTake(SIGBUS);
  sendAndTake(SIGFPE);
}
