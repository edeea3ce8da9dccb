// A sample writes nothing to the stack that it interrupts, however small that is, nor past the end
// of an alternate stack of the program's, nor to one that was a local variable.
//
// RUN: %clang -O2 -Wl,-z,now %s -o %t && %tally run -- %t 2> /dev/null
// RUN: %facts --check 'total_cpu("in_fiber") >= 40e6 and total_cpu("beside_stack") >= 40e6' > /dev/null
// RUN: %tally-cc -O2 -Wl,-z,now -DSTACK=16384 %s -o %t && %t

#include "../Inputs/burn.h"

#include <signal.h>
#include <string.h>
#include <ucontext.h>

#ifndef STACK
#define STACK 512
#endif

enum { Margin = 32768, Pattern = 0x5a };
static char Memory[Margin + 16384];
static ucontext_t Main, Fiber;

static int is_intact(const volatile char *Bytes) {
  for (int I = 0; I < Margin; ++I)
    if (Bytes[I] != Pattern)
      return 0;
  return 1;
}

KEPT void in_fiber(void) { BURN(60); }
KEPT void beside_stack(void) { BURN(60); }
static void on_crash(int Signal) { (void)Signal; }

KEPT int leave_stack_behind(void) {
  char Local[Margin];
  return sigaltstack(&(stack_t){Local, 0, sizeof(Local)}, NULL);
}

KEPT int reuse_that_stack(void) {
  volatile char Local[2 * Margin];
  memset((char *)Local, Pattern, sizeof(Local));
  BURN(30);
  return is_intact(Local) && is_intact(Local + Margin);
}

int main(void) {
  signal(SIGSEGV, on_crash);
  memset(Memory, Pattern, sizeof(Memory));
  getcontext(&Fiber);
  Fiber.uc_stack = (stack_t){Memory + Margin, 0, STACK};
  Fiber.uc_link = &Main;
  makecontext(&Fiber, in_fiber, 0);
  swapcontext(&Main, &Fiber);
  if (!is_intact(Memory))
    return 1;

  sigaltstack(&(stack_t){Memory + Margin, 0, 8192}, NULL);
  beside_stack();
  if (!is_intact(Memory))
    return 2;
  return leave_stack_behind() != 0 || !reuse_that_stack() ? 3 : 0;
}
