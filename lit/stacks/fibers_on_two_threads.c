// A fiber that has changed thread counts for its first, and the report says what that may mean. The
// same fiber on one thread gives no note.
//
// RUN: %clang -DFIBERS -c %s -o %t.o
// RUN: for probes in -O2 --tally-light; do \
// RUN:   %tally-cc -O2 $probes -pthread %s %t.o -o %t && \
// RUN:   %t && %tally report | not grep 'Fibers changed thread' && \
// RUN:   %t moves && %tally report | grep 'Fibers changed thread' > /dev/null || exit 1; \
// RUN: done

void runFiber(void (*Work)(void), int Moves);
void suspend(void);

#ifdef FIBERS
#include <pthread.h>
#include <ucontext.h>

static ucontext_t Thread, Fiber;
static char Stack[1 << 18];

void suspend(void) { swapcontext(&Fiber, &Thread); }

static void *resume(void *Unused) {
  swapcontext(&Thread, &Fiber);
  return Unused;
}

void runFiber(void (*Work)(void), int Moves) {
  getcontext(&Fiber);
  Fiber.uc_stack = (stack_t){Stack, 0, sizeof(Stack)};
  Fiber.uc_link = &Thread;
  makecontext(&Fiber, Work, 0);
  resume(0);
  pthread_t Other;
  if (Moves && pthread_create(&Other, 0, resume, 0) == 0)
    pthread_join(Other, 0);
  else
    resume(0);
}
#else
#include "../Inputs/burn.h"

KEPT void step(void) {
  for (volatile int Spin = 0; Spin < 100000; Spin = Spin + 1) {
  }
}

static void work(void) {
  step();
  suspend();
  FOR_CPU_MS(100) { step(); }
}

int main(int Count, char **Arguments) { runFiber(work, Count > 1); }
#endif
