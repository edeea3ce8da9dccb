// Calls that are open on another stack at a fork go on counting in the child, and in its child.
//
// RUN: %tally-cc %O --tally-light -c %s -o %t.o && %clang -DFIBERS -c %s -o %t.fibers.o
// RUN: %tally-cc %t.o %t.fibers.o -o %t
// RUN: %t && %facts --check 'not report["partial"]' | FileCheck %s
// RUN: %t fork-on-fiber && %facts --check 'not report["partial"]' | FileCheck %s
//
// CHECK-DAG: site main -> leaf direct calls=21 line
// CHECK-DAG: site onFiber -> leaf direct calls=9 line

void startFiber(void (*Work)(void));
void suspendFiber(void);
void resumeFiber(void);

#ifdef FIBERS
#include <ucontext.h>

static ucontext_t Thread, Fiber;

void suspendFiber(void) { swapcontext(&Fiber, &Thread); }
void resumeFiber(void) { swapcontext(&Thread, &Fiber); }
void startFiber(void (*Work)(void)) {
  static char Stack[1 << 18];
  getcontext(&Fiber);
  Fiber.uc_stack = (stack_t){Stack, 0, sizeof(Stack)};
  Fiber.uc_link = &Thread;
  makecontext(&Fiber, Work, 0);
  resumeFiber();
}
#else
#include "../Inputs/subject.h"

#include <sys/wait.h>
#include <unistd.h>

static int ForksOnFiber;

static KEPT void leaf(void) { Sink = 0; }

static KEPT void split(void) {
  if (fork() != 0 || fork() != 0)
    wait(0);
}

static void onFiber(void) {
  if (ForksOnFiber)
    split();
  suspendFiber();
  for (volatile int Round = 0; Round < 3; ++Round)
    leaf();
}

int main(int Count, char **Arguments) {
  ForksOnFiber = Count > 1;
  startFiber(onFiber);
  if (!ForksOnFiber)
    split();
  resumeFiber();
  for (volatile int Round = 0; Round < 7; ++Round)
    leaf();
}
#endif
