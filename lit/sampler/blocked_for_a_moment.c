// A library blocks a dozen signals, and SIGURG is among them. Samples go on, and the program sees
// its masks as it would without Tally, however they come back.
//
// RUN: %clang -O2 -pthread %s -o %t.plain && %t.plain > %t.expected
// RUN: %tally-cc -O2 --tally-light -pthread %s -o %t && %t | diff %t.expected -
// RUN: %facts --check 'total_cpu("work") > 200e6 and not report["notes"]' > /dev/null

#include "../Inputs/burn.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

KEPT void *work(void *When) {
  BURN(30);
  sigset_t Blocked, Pending;
  pthread_sigmask(SIG_BLOCK, 0, &Blocked);
  sigpending(&Pending);
  printf("%s: blocked %d, pending %d\n", (const char *)When, sigismember(&Blocked, SIGURG),
         sigismember(&Pending, SIGURG));
  return 0;
}

static void workOnThread(const char *When) {
  pthread_t Thread;
  pthread_create(&Thread, 0, work, (void *)When);
  pthread_join(Thread, 0);
}

int main(void) {
  static const int Others[] = {SIGALRM, SIGVTALRM, SIGPIPE, SIGCHLD, SIGTSTP, SIGIO,
                               SIGHUP,  SIGUSR1,   SIGUSR2, SIGPROF, SIGWINCH};
  static sigset_t Listed, Old, Urgent;
  static sigjmp_buf WhileOpen;
  sigaddset(&Urgent, SIGURG);
  for (size_t At = 0; At < sizeof(Others) / sizeof(*Others); ++At)
    sigaddset(&Listed, Others[At]);
  pthread_sigmask(SIG_BLOCK, &Listed, &Old);
  workOnThread("thread with the others blocked");
  pthread_sigmask(SIG_SETMASK, &Old, 0);

  sigaddset(&Listed, SIGURG);
  if (sigsetjmp(WhileOpen, 1) == 0) {
    pthread_sigmask(SIG_BLOCK, &Listed, 0);
    work("blocked");
    workOnThread("thread with all blocked");
    siglongjmp(WhileOpen, 1);
  }
  work("after the jump");
  sigdelset(&Listed, SIGURG);
  pthread_sigmask(SIG_BLOCK, &Listed, 0);
  work("with the others blocked");

  static sigjmp_buf WhileBlocked;
  static sigset_t All;
  sigfillset(&All);
  if (sigsetjmp(WhileOpen, 1) == 0) {
    pthread_sigmask(SIG_BLOCK, &All, 0);
    siglongjmp(WhileOpen, 1);
  }
  work("back from all to the others");
  sigaddset(&Listed, SIGURG);
  pthread_sigmask(SIG_SETMASK, &Listed, 0);
  if (sigsetjmp(WhileBlocked, 1) == 0) {
    pthread_sigmask(SIG_SETMASK, &Old, 0);
    siglongjmp(WhileBlocked, 1);
  }
  work("back to blocked");
  if (vfork() == 0) {
    sigprocmask(SIG_UNBLOCK, &Urgent, 0);
    _exit(0);
  }
  work("after a child has opened it");
}
