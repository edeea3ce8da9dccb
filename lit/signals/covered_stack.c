// The kernel knows only the stack that Tally has lent, but the program sees and uses its own. No
// sample writes to that, as it may have been freed.
//
// RUN: %run-cc %O -D_FORTIFY_SOURCE=2 %s
// RUN: %run-cc %O -D_FORTIFY_SOURCE=2 -static %s
// RUN: %run-cc %O -static %s

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { Size = 1 << 16, Pattern = 0x5a, DisarmsItself = (int)(1U << 31) };
static char Stack[Size];

static void show(const char *When) {
  stack_t Now;
  sigaltstack(NULL, &Now);
  char *Here = (char *)&Now;
  printf("%s: own %d, size %zu, flags %x, on it %d\n", When, Now.ss_sp == Stack, Now.ss_size,
         Now.ss_flags, Here >= Stack && Here < Stack + Size);
}

static void inner(int Signal) { show("nested"); }

static void outer(int Signal, siginfo_t *Info, void *Context) {
  volatile char Kept[256];
  Kept[0] = Kept[255] = Pattern;
  show("handler");
  raise(SIGUSR2);
  int Result = sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  printf("context %d, change %d, kept %d\n", ((ucontext_t *)Context)->uc_stack.ss_sp == Stack,
         Result == 0 ? 0 : errno, Kept[0] == Kept[255]);
}

static void handle_together(void) {
  sigset_t Three;
  sigemptyset(&Three);
  for (int Signal = SIGRTMIN; Signal < SIGRTMIN + 3; ++Signal) {
    sigaction(Signal, &(struct sigaction){.sa_handler = inner, .sa_flags = SA_ONSTACK}, NULL);
    sigaddset(&Three, Signal);
    sigprocmask(SIG_BLOCK, &Three, NULL);
    raise(Signal);
  }
  sigprocmask(SIG_UNBLOCK, &Three, NULL);
}

static sigjmp_buf Back;
static void jump_back(int Signal) { siglongjmp(Back, Signal); }

KEPT void jump_down_from(char *Above) {
  sigaltstack(&(stack_t){Above, 0, Size}, NULL);
  sigaction(SIGHUP, &(struct sigaction){.sa_handler = jump_back, .sa_flags = SA_ONSTACK}, NULL);
  if (sigsetjmp(Back, 1) == 0)
    raise(SIGHUP);
}

int main(void) {
  sigaction(SIGUSR1,
            &(struct sigaction){.sa_sigaction = outer, .sa_flags = SA_ONSTACK | SA_SIGINFO}, NULL);
  sigaction(SIGUSR2, &(struct sigaction){.sa_handler = inner, .sa_flags = SA_ONSTACK}, NULL);
  show("start");
  char Above[Size];
  jump_down_from(Above);
  sigaltstack(&(stack_t){Stack, 0, Size}, NULL);
  handle_together();
  for (int Round = 0; Round < 2; ++Round) {
    sigaltstack(&(stack_t){Stack, Round == 0 ? 0 : DisarmsItself, Size}, NULL);
    printf("too small: %d\n", sigaltstack(&(stack_t){Stack, 0, 16}, NULL) != 0 && errno == ENOMEM);
    raise(SIGUSR1);
    show("after");
  }
  memset(Stack, Pattern, Size);
  BURN(40);
  printf("untouched: %d\n", memcmp(Stack, Stack + 1, Size - 1) == 0);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  raise(SIGUSR2);
}
