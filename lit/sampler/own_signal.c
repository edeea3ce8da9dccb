// A program that uses SIGURG, waits for it, or blocks all signals sees what it would without Tally,
// and is sampled all the same.
//
// DEFINE: %{check} = %facts --check 'total_cpu("work") >= 60e6 and not report["notes"]' > /dev/null
// RUN: %run-cc -O2 -DHANDLER %s && %{check}
// RUN: %run-cc -O2 -DBY_NAME %s && %{check}
// RUN: %run-cc -O2 -DALL %s && %{check}
// RUN: %run-cc -O2 -DALL -DHANDLER %s && %{check}
// RUN: %run-cc -O2 -DALL -DHANDLER -static %s && %{check}
// RUN: %if !sysroot %{ %run-cc -O2 -DALL -DOWN_SIGMASK -static %s && %{check} %}
// RUN: %run-cc -O2 -DRESET %s && %{check}

#include "../Inputs/burn.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef OWN_SIGMASK
// It takes the place of Tally's stand-in, as that of an older libpthread.a does.
int pthread_sigmask(int How, const sigset_t *New, sigset_t *Old) {
  return (int)syscall(SYS_rt_sigprocmask, How, New, Old, 8);
}
#endif

static volatile sig_atomic_t Handled;
static void on_signal(int Signal) { Handled += Signal == SIGURG; }

static void show(const char *When) {
  sigset_t Blocked, Pending;
  struct sigaction Action;
  pthread_sigmask(SIG_BLOCK, NULL, &Blocked);
  sigpending(&Pending);
  sigaction(SIGURG, NULL, &Action);
  printf("%s: blocked %d, pending %d, default %d, own %d, handled %d\n", When,
         sigismember(&Blocked, SIGURG), sigismember(&Pending, SIGURG), Action.sa_handler == SIG_DFL,
         Action.sa_handler == on_signal, Handled);
}

KEPT void *work(void *Argument) {
  BURN(40);
  show("working");
  return Argument;
}

int main(void) {
  sigset_t Set;
  sigemptyset(&Set);
#ifdef ALL
  sigfillset(&Set);
#elif defined BY_NAME
  sigaddset(&Set, SIGURG);
#elif defined RESET
  for (int Signal = 1; Signal < 32; ++Signal)
    signal(Signal, SIG_DFL);
#endif
  sigprocmask(SIG_BLOCK, &Set, NULL);
  pthread_t Thread;
  pthread_create(&Thread, NULL, work, NULL);
  pthread_join(Thread, NULL);
#ifdef HANDLER
  signal(SIGURG, on_signal);
#endif
  work(NULL);
  printf("waited for %d\n", sigtimedwait(&Set, NULL, &(struct timespec){0, 0}));

  kill(getpid(), SIGURG);
  show("sent");
  printf("waited for %d\n", sigtimedwait(&Set, NULL, &(struct timespec){0, 0}));
  raise(SIGURG);
  show("raised");
  sigprocmask(SIG_UNBLOCK, &Set, NULL);
  show("unblocked");
}
