// Samples share their signal with libc, which sends it to every thread on a change of user. That
// must still work, and the signal's default action must never meet a sample.
//
// DEFINE: %{sampled} = %facts --check 'total_cpu("work") > 40e6 and not report["notes"]' > /dev/null && rm -r $TALLY_OUTPUT
// RUN: %clang -O2 -pthread %s -o %t.plain && %tally-cc -O2 --tally-light -pthread %s -o %t
// RUN: for how in users timer exec; do timeout -s KILL 60 %t $how && %{sampled} || exit 1; done
// RUN: timeout -s KILL 60 %tally run -- %t.plain users 2> /dev/null && %{sampled}
// RUN: %t reset && %tally report | grep 'uses signal 33' > /dev/null
// RUN: not --crash %t kill && rm -r $TALLY_OUTPUT
// RUN: %tally-cc -O2 --tally-light -pthread -static %s -o %t && timeout -s KILL 60 %t users && %{sampled}

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { Shared = 33 };

KEPT void work(void) { BURN(80); }

static void *change_user(void *Unused) {
  for (int Time = 0; Time < 50; ++Time)
    if (setuid(getuid()) != 0)
      abort();
  return Unused;
}

static void work_while_user_changes(void) {
  pthread_t Other;
  pthread_create(&Other, NULL, change_user, NULL);
  work();
  pthread_join(Other, NULL);
}

/// libc makes a thread for it that no stand-in sees, and so sets its own handler.
static void make_timer(void) {
  timer_t Timer;
  struct sigevent Event = {.sigev_notify = SIGEV_THREAD};
  timer_create(CLOCK_MONOTONIC, &Event, &Timer);
  BURN(60);
}

static void block_by_raw_call(void) {
  unsigned long All = ~0UL;
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &All, NULL, sizeof(All));
  BURN(20);
}

static void unblock_all(void) {
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, NULL);
}

static void reset_by_raw_calls(void) {
  static const unsigned long Default[4];
  for (int Signal = 1; Signal < NSIG; ++Signal)
    syscall(SYS_rt_sigaction, Signal, Default, NULL, sizeof(*Default));
}

int main(int Count, char **Arguments) {
  const char *How = Arguments[Count - 1];
  if (strcmp(How, "timer") == 0)
    make_timer();
  if (strcmp(How, "exec") == 0) {
    block_by_raw_call();
    execl(Arguments[0], Arguments[0], "anew", NULL);
  }
  if (strcmp(How, "reset") == 0) {
    block_by_raw_call();
    reset_by_raw_calls();
  }
  if (strcmp(How, "anew") == 0 || strcmp(How, "reset") == 0)
    unblock_all();
  if (strcmp(How, "kill") == 0) {
    // A process that posix_spawn has started ignores the signal.
    reset_by_raw_calls();
    execl(Arguments[0], Arguments[0], "killed", NULL);
  }
  if (strcmp(How, "killed") == 0)
    kill(getpid(), Shared);
  if (strcmp(How, "users") == 0)
    work_while_user_changes();
  else
    work();
}
