// A large profile moves to shared memory while threads count into it, and no count is lost: not by
// the move, a kill, a signal, an exec or an exit. The threads block every signal, and some start or
// fork meanwhile. No copy is left behind once the profile has been read.
//
// REQUIRES: live-copies
// RUN: %tally-cc -O1 %s -o %t && export TALLY_ON_DISK=0
// DEFINE: %{check} = %facts --check "calls('leaf') == $(cut -d' ' -f1 %t.out)" --check "not report['partial']"
// DEFINE: %{copy} = $(grep -o '/dev/shm/.*' %t.out)
// DEFINE: %{gone} = test -n "%{copy}" && test ! -e %{copy}
// RUN: %t return > %t.out && %{gone} && %{check} | grep ended=exit
// RUN: not --crash %t term > %t.out && %{gone} && %{check} | grep ended=signal
// RUN: %t exec > %t.out && %{gone} && %{check} | grep ended=exec
//
// The file is renamed, which keeps other processes from saving it. A duplicate of it can read the
// copy, but does not take it away from the file itself.
// RUN: not --crash %t kill %t.moved > %t.out && ls %{copy} && cp -r %t.moved %t.copy
// RUN: %{check} %t.copy | grep ended=killed && ls %{copy}
// RUN: %{check} %t.moved | grep ended=killed && %{gone} && %{check} %t.moved > /dev/null
// RUN: %tally report %t.copy 2>&1 | grep 'lacks the later part'
//
// The next process to move saves what a killed one has left, though nobody reads it.
// RUN: not --crash %t kill > %t.out && env TALLY_OUTPUT=%t.other %t return && %{gone}
// RUN: %{check} > /dev/null
//
// If something removes the copy, the profile goes back to its file, where a kill loses nothing.
// RUN: not --crash %t unlink > %t.out && %{check} | grep ended=killed
//
// It stays on disk if asked to.
// RUN: env TALLY_ON_DISK=always %t stay | grep '\.tally$'

#include "Inputs/large_profile.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

static volatile int IsDone;

static void *count(void *Unused) {
  // No stand-in sees this.
  unsigned long All = -1;
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &All, NULL, sizeof(All));
  do
    jA();
  while (!IsDone);
  return (void *)Calls;
}

static void *forkChildren(void *Unused) {
  for (int Status = 0; !IsDone; SLEEP_MS(2)) {
    if (fork() == 0)
      _exit(0);
    if (wait(&Status) < 0 || Status != 0)
      _exit(9);
  }
  return NULL;
}

static void onTimer(union sigval Unused) { WORK(); }

int main(int Count, char **Arguments) {
  char How = Arguments[1][0];
  findProfile();
  timer_t Timer;
  struct sigevent Event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = onTimer};
  timer_create(CLOCK_MONOTONIC, &Event, &Timer);
  timer_settime(Timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1}}, NULL);
  pthread_t Threads[3];
  REPEAT(3) pthread_create(&Threads[Round], NULL, Round == 0 ? forkChildren : count, NULL);
  awaitMove(How == 's' ? Briefly : Patiently);
  if (How == 'u' && unlink(Mapped) == 0)
    while (hasMoved())
      SLEEP_MS(10);
  IsDone = 1;
  timer_delete(Timer);
  REPEAT(3) {
    void *Counted;
    pthread_join(Threads[Round], &Counted);
    Calls += (long)Counted;
  }
  // The profile grows after the move.
  jB();
  printf("%ld %s\n", Calls, Mapped);
  fflush(stdout);
  if (Count > 2)
    rename(getenv("TALLY_OUTPUT"), Arguments[2]);
  if (How == 'e')
    execl("/bin/true", "true", NULL);
  if (How == 'k' || How == 'u' || How == 't')
    raise(How == 't' ? SIGTERM : SIGKILL);
}
