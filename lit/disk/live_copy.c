// A large profile moves to shared memory while threads count into it, and no count is lost: not by
// the move, a kill, a signal or an exit. No copy is left behind once the profile has been read.
//
// REQUIRES: live-copies
// RUN: %tally-cc -O1 %s -o %t && export TALLY_ON_DISK=0
// DEFINE: %{check} = %facts --check "calls('leaf') == $(cut -d' ' -f1 %t.out)" --check "not report['partial']"
// DEFINE: %{gone} = not ls $(cut -d' ' -f2 %t.out)
// RUN: %t exit > %t.out && %{gone} && %{check} | grep ended=exit
// RUN: not --crash %t term > %t.out && %{gone} && %{check} | grep ended=signal
// RUN: not --crash %t kill > %t.out && ls $(cut -d' ' -f2 %t.out) && cp -r $TALLY_OUTPUT %t.copy
//
// A duplicate of the file can read the copy, but does not take it away from the file itself.
// RUN: %{check} %t.copy | grep ended=killed && ls $(cut -d' ' -f2 %t.out)
// RUN: %{check} | grep ended=killed && %{gone} && %{check} > /dev/null
// RUN: %tally report %t.copy 2>&1 | grep 'lacks the later part'
//
// The next process to move saves what a killed one has left, though nobody reads it.
// RUN: not --crash %t kill > %t.out && env TALLY_OUTPUT=%t.other %t exit && %{gone}
// RUN: %{check} > /dev/null
//
// It stays on disk if asked to, or if a handler would not survive the move.
// RUN: env TALLY_ON_DISK=always %t stay | grep none && env -u TALLY_ON_DISK %t stay | grep none
// RUN: %t handler | grep none

#include "../Inputs/subject.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

static _Thread_local long Calls;
static volatile int HasMoved;
static char Copy[200] = "none";

KEPT void leaf(void) { ++Calls; }
#define LEVEL(Name, Below)                                                                         \
  KEPT void Name##A(void) { Below##A(), Below##B(), WORK(); }                                      \
  KEPT void Name##B(void) { Below##A(), Below##B(), WORK(), WORK(); }
#define bottomA leaf
#define bottomB leaf
LEVEL(a, bottom)
LEVEL(b, a)
LEVEL(c, b)
LEVEL(d, c)
LEVEL(e, d)
LEVEL(f, e)
LEVEL(g, f)
LEVEL(h, g)
LEVEL(i, h)
LEVEL(j, i)

static void *count(void *Unused) {
  do
    jA();
  while (!HasMoved);
  return (void *)Calls;
}

/// While the move lasts, what is mapped lies far beyond the start of the copy.
static int findCopy(void) {
  char Line[400];
  FILE *Maps = fopen("/proc/self/maps", "r");
  int IsThere = 0;
  while (fgets(Line, sizeof(Line), Maps))
    IsThere |= strstr(Line, " 00000000 ") && strstr(Line, "/dev/shm/");
  fclose(Maps);
  if (IsThere) {
    snprintf(Line, sizeof(Line), "ls /dev/shm/tally-*-%d", getpid());
    FILE *Listing = popen(Line, "r");
    IsThere = fscanf(Listing, "%199s", Copy) == 1;
    pclose(Listing);
  }
  return IsThere;
}

static void onSignal(int Signal) { WORK(); }

int main(int Count, char **Arguments) {
  char How = Arguments[1][0];
  struct sigaction Action = {.sa_handler = onSignal};
  sigfillset(&Action.sa_mask);
  if (How == 'h')
    sigaction(SIGUSR1, &Action, NULL);
  pthread_t Threads[2];
  REPEAT(2) pthread_create(&Threads[Round], NULL, count, NULL);
  for (int Try = 0; Try < (How == 'h' || How == 's' ? 15 : 3000) && !findCopy(); ++Try)
    SLEEP_MS(10);
  HasMoved = 1;
  REPEAT(2) {
    void *Counted;
    pthread_join(Threads[Round], &Counted);
    Calls += (long)Counted;
  }
  // The profile grows after the move, and a child has a file of its own.
  if (fork() == 0)
    _exit(0);
  wait(NULL);
  jB();
  printf("%ld %s\n", Calls, Copy);
  fflush(stdout);
  if (How == 'k' || How == 't')
    raise(How == 'k' ? SIGKILL : SIGTERM);
}
