// A coroutine may copy its frames off the thread's stack, as greenlet's do, where a forked child
// cannot find them. The report then says that counts are missing.
//
// RUN: %tally-cc -O2 --tally-light -c %s -o %t.o && %clang -DCOPIER -c %s -o %t.copier.o
// RUN: %tally-cc %t.o %t.copier.o -o %t
// RUN: %t resume && %facts --check 'report["partial"]' > /dev/null
// RUN: %t && %facts --check 'not report["partial"]' > /dev/null

void runAndCopyAway(void (*Work)(void));
void suspend(void);
void resume(void);

#ifdef COPIER
#include <stdlib.h>

enum { Gap = 1 << 14, Words = 512 };
static void *Suspended[5], *Scheduler[5];
static long Saved[Words];
static volatile long *Frames;

static void jump(void **To) { __builtin_longjmp(To, 1); }

void suspend(void) {
  if (__builtin_setjmp(Suspended) != 0)
    return;
  Frames = (long *)__builtin_frame_address(0) - (Words / 2);
  for (int At = 0; At < Words; ++At)
    Saved[At] = Frames[At];
  jump(Scheduler);
}

static void runBelowGap(void (*Work)(void)) {
  volatile char Unused[Gap];
  Unused[0] = 0;
  Work();
  exit(Unused[0]);
}

void runAndCopyAway(void (*Work)(void)) {
  if (__builtin_setjmp(Scheduler) == 0)
    runBelowGap(Work);
  for (int At = 0; At < Words; ++At)
    Frames[At] = 0;
}

void resume(void) {
  for (int At = 0; At < Words; ++At)
    Frames[At] = Saved[At];
  jump(Suspended);
}
#else
#include "../Inputs/subject.h"

#include <sys/wait.h>
#include <unistd.h>

static KEPT void leaf(void) { Sink = 0; }

static void work(void) {
  suspend();
  for (volatile int Round = 0; Round < 3; ++Round)
    leaf();
}

int main(int Count, char **Arguments) {
  runAndCopyAway(work);
  if (fork() == 0 && Count > 1)
    resume();
  wait(0);
}
#endif
