// Calls that are open on another stack at a fork go on counting in the child, and in its child. The
// fiber's stack lies far from its thread's, right below it, or within it. Or the fiber moves.
//
// RUN: %tally-cc %O --tally-light -c %s -o %t.o && %clang -DFIBERS -c %s -o %t.fibers.o
// RUN: %tally-cc -pthread %t.o %t.fibers.o -o %t
// RUN: %t far thread && %facts --check 'not report["partial"]' | FileCheck %s
// RUN: %t far fiber && %facts --check 'not report["partial"]' | FileCheck %s
// RUN: %t below thread && %facts | FileCheck %s
// RUN: %t within fiber && %facts | FileCheck %s
// RUN: %t far moved && %facts | FileCheck %s
//
// CHECK-DAG: site onThread -> leaf direct calls=21 line
// CHECK-DAG: site onFiber -> leaf direct calls=9 line

enum { StackBytes = 1 << 18, GuardBytes = 1 << 16 };

void prepareFiber(void (*Work)(void), char *Stack);
void suspendFiber(void);
void *resumeFiber(void *Unused);

#ifdef FIBERS
#include <ucontext.h>

static ucontext_t Thread, Fiber;

void suspendFiber(void) { swapcontext(&Fiber, &Thread); }
void *resumeFiber(void *Unused) {
  swapcontext(&Thread, &Fiber);
  return Unused;
}
void prepareFiber(void (*Work)(void), char *Stack) {
  getcontext(&Fiber);
  Fiber.uc_stack = (stack_t){Stack, 0, StackBytes};
  Fiber.uc_link = &Thread;
  makecontext(&Fiber, Work, 0);
}
#else
#include "../Inputs/subject.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static char Forker; // the first letter of the second argument

static KEPT void leaf(void) { Sink = 0; }

static KEPT void split(void) {
  if (fork() != 0 || fork() != 0)
    wait(0);
}

static void onFiber(void) {
  if (Forker == 'm')
    suspendFiber();
  if (Forker != 't')
    split();
  suspendFiber();
  for (volatile int Round = 0; Round < 3; ++Round)
    leaf();
}

static void runThread(void *(*Work)(void *), const pthread_attr_t *How, void *Argument) {
  pthread_t Thread;
  pthread_create(&Thread, How, Work, Argument);
  pthread_join(Thread, 0);
}

static KEPT void *onThread(void *Stack) {
  prepareFiber(onFiber, Stack);
  if (Forker == 'm')
    runThread(resumeFiber, 0, 0);
  resumeFiber(0);
  if (Forker == 't')
    split();
  resumeFiber(0);
  for (volatile int Round = 0; Round < 7; ++Round)
    leaf();
  return 0;
}

int main(int Count, char **Arguments) {
  static char Far[StackBytes];
  char Within[StackBytes];
  Forker = Arguments[2][0];
  if (Arguments[1][0] != 'b')
    return onThread(Arguments[1][0] == 'f' ? Far : Within) != 0;
  char *Both = mmap(0, (2 * StackBytes) + GuardBytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(Both + StackBytes, GuardBytes, PROT_NONE);
  pthread_attr_t How;
  pthread_attr_init(&How);
  pthread_attr_setstack(&How, Both + StackBytes + GuardBytes, StackBytes);
  runThread(onThread, &How, Both);
}
#endif
