// A forked child may resume a fiber whose records have no disk blocks, when there are none left.
//
// REQUIRES: namespaces
// RUN: %tally-cc %O %s -o %t && mkdir %t.disk && cd %t.disk
// RUN: unshare -Urm bash -ec 'mount -t tmpfs -o size=4m none "$PWD"; cd "$PWD"; TALLY_OUTPUT=. %t'

#include "../Inputs/many_paths.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <ucontext.h>

static ucontext_t Main, Fiber;
static char Stack[1 << 16];

KEPT void leaf(void) { WORK(); }

static void runFiber(void) {
  for (;;)
    level4a(), swapcontext(&Fiber, &Main);
}

int main(void) {
  level12a();
  getcontext(&Fiber);
  Fiber.uc_stack = (stack_t){Stack, 0, sizeof(Stack)};
  makecontext(&Fiber, runFiber, 0);
  swapcontext(&Main, &Fiber);
  level8();
  if (fork() == 0) {
    for (int File = creat("filler", 0600); write(File, Stack, 4096) > 0;) {
    }
    swapcontext(&Main, &Fiber);
    _exit(0);
  }
  int Status = 1;
  wait(&Status);
  return Status != 0;
}
