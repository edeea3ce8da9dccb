// A handler that asks for an alternate stack gets one only if the program has given its thread one.
// Otherwise it runs on the interrupted stack, whatever Tally has lent.
//
// RUN: %tally-cc -O2 -w -pthread %s -o %t && %t | FileCheck %s
// RUN: %facts --check 'calls("look") == 8 and calls("yield") == 2'
// RUN: %tally-cc -O2 -w -pthread -static %s -o %t && %t | FileCheck %s
//
// Under emulation there are no samples, and so no stack on which to report the overflow.
// RUN: not --crash %t overflow > %t.out 2>&1 && not grep -x handled %t.out
// RUN: %if !aarch64 %{ grep 'stack overflow' %t.out %}
//
// CHECK:      user: thread's stack, mask kept, value kept
// CHECK-NEXT: real-time: thread's stack, mask kept, value kept
// CHECK-NEXT: crash: thread's stack, mask kept, value kept
// CHECK-NEXT: in a wait: thread's stack, mask kept
// CHECK-NEXT: restarts: 0
// CHECK-NEXT: one use: default 1, flags kept, mask kept
// CHECK-NEXT: fiber 0 ends
// CHECK-NEXT: fiber 1 ends
// CHECK-NEXT: with a stack: alternate stack
// CHECK-NEXT: another thread: thread's stack
// CHECK-NEXT: mixed actions: 0
// CHECK-NEXT: urgent: thread's stack, mask kept, value kept

#include "../Inputs/subject.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { Large = 1 << 20 };

static char Alternate[2 * Large];
static uintptr_t Above;
static const char *Where;
static sigset_t Blocked;

static const char *kept(int IsKept) { return IsKept ? "kept" : "changed"; }

KEPT void look(int Signal) {
  volatile char Room[Large];
  for (size_t At = sizeof(Room); At != 0; At -= 1024)
    Room[At - 1] = (char)Signal;
  uintptr_t Here = (uintptr_t)Room;
  Where = Here - (uintptr_t)Alternate < sizeof(Alternate) ? "alternate stack"
          : Above - Here < 2 * (uintptr_t)Large           ? "thread's stack"
                                                          : "elsewhere";
  pthread_sigmask(SIG_BLOCK, NULL, &Blocked);
}

static void handle(int Signal, void (*Handler)(int), int Flags) {
  struct sigaction Action = {.sa_handler = Handler, .sa_flags = Flags};
  sigaddset(&Action.sa_mask, SIGHUP);
  sigaction(Signal, &Action, NULL);
}

static int isHandlersMask(const sigset_t *Mask) {
  return sigismember(Mask, SIGHUP) && !sigismember(Mask, SIGINT);
}

KEPT void *take(const char *Case, int Signal) {
  Above = (uintptr_t)__builtin_frame_address(0);
  handle(Signal, look, SA_ONSTACK);
  // It comes back only if the saved vector registers do.
  double Value = Signal * 0.5;
  long Pid = getpid();
#ifdef __aarch64__
  __asm__ volatile("mov x0, %1; mov x1, %2; mov x8, 129; svc 0"
                   : "+w"(Value)
                   : "r"(Pid), "r"((long)Signal)
                   : "x0", "x1", "x8", "memory");
#else
  long Number = 62;
  __asm__ volatile("syscall"
                   : "+x"(Value), "+a"(Number)
                   : "D"(Pid), "S"(Signal)
                   : "rcx", "r11", "memory");
#endif
  printf("%s: %s, mask %s, value %s\n", Case, Where,
         kept(isHandlersMask(&Blocked) && sigismember(&Blocked, Signal)),
         kept(Value == Signal * 0.5));
  return NULL;
}

/// The wait blocks another set of signals than the thread does before and after it.
KEPT void takeInWait(void) {
  Above = (uintptr_t)__builtin_frame_address(0);
  handle(SIGUSR1, look, SA_ONSTACK);
  sigset_t Around, During;
  sigemptyset(&Around);
  sigaddset(&Around, SIGUSR1);
  sigaddset(&Around, SIGINT);
  sigemptyset(&During);
  sigaddset(&During, SIGTERM);
  sigprocmask(SIG_BLOCK, &Around, NULL);
  raise(SIGUSR1);
  sigsuspend(&During);
  sigprocmask(SIG_UNBLOCK, &Around, NULL);
  printf("in a wait: %s, mask %s\n", Where,
         kept(isHandlersMask(&Blocked) && sigismember(&Blocked, SIGTERM)));
}

static void takeOnce(void) {
  struct sigaction After;
  handle(SIGUSR1, look, SA_ONSTACK | SA_RESETHAND | SA_RESTART);
  siginterrupt(SIGUSR1, 1);
  sigaction(SIGUSR1, NULL, &After);
  printf("restarts: %d\n", (After.sa_flags & SA_RESTART) != 0);
  raise(SIGUSR1);
  sigaction(SIGUSR1, NULL, &After);
  printf("one use: default %d, flags %s, mask %s\n", After.sa_handler == SIG_DFL,
         kept((After.sa_flags & SA_SIGINFO) == 0), kept(isHandlersMask(&After.sa_mask)));
}

/// Two threads set two actions, and count the old ones that are neither.
static void *compete(void *Handler) {
  uintptr_t Mixed = 0;
  struct sigaction Old, New = {.sa_handler = (void (*)(int))Handler, .sa_flags = SA_ONSTACK};
  New.sa_flags |= New.sa_handler == look ? SA_RESTART : 0;
  REPEAT(50000) {
    sigaction(SIGWINCH, &New, &Old);
    Mixed += (Old.sa_handler == look) != ((Old.sa_flags & SA_RESTART) != 0);
  }
  return (void *)Mixed;
}

static ucontext_t Scheduler, Fibers[2];
static int Running;

KEPT void yield(int Signal) { swapcontext(&Fibers[Running], &Scheduler), Sink = Signal; }

static void runFiber(void) {
  int Own = Running;
  raise(SIGUSR1);
  printf("fiber %d ends\n", Own);
}

static void preempt(void) {
  static char Stacks[2][1 << 16];
  handle(SIGUSR1, yield, SA_ONSTACK);
  for (int I = 0; I < 2; ++I) {
    getcontext(&Fibers[I]);
    Fibers[I].uc_stack = (stack_t){Stacks[I], 0, sizeof(Stacks[I])};
    Fibers[I].uc_link = &Scheduler;
    makecontext(&Fibers[I], runFiber, 0);
  }
  for (int Turn = 0; Turn < 4; ++Turn)
    swapcontext(&Scheduler, &Fibers[Running = Turn % 2]);
}

KEPT void *raiseOwn(void *Case) {
  Above = (uintptr_t)__builtin_frame_address(0);
  raise(SIGUSR2);
  printf("%s: %s\n", (const char *)Case, Where);
  return NULL;
}

static void sayHandled(int Signal) { puts("handled"), fflush(stdout), _exit(Signal); }
KEPT void descend(void) {
  if (Sink != UINT32_MAX)
    descend();
  WORK();
}

int main(int Count, char **Arguments) {
  if (Count > 1) {
    handle(SIGSEGV, sayHandled, SA_ONSTACK);
    descend();
  }
  take("user", SIGUSR1);
  take("real-time", SIGRTMIN + 1);
  take("crash", SIGSEGV);
  takeInWait();
  takeOnce();
  preempt();

  handle(SIGUSR2, look, SA_ONSTACK);
  sigaltstack(&(stack_t){Alternate, 0, sizeof(Alternate)}, NULL);
  raiseOwn("with a stack");
  pthread_t Thread;
  pthread_create(&Thread, NULL, raiseOwn, "another thread");
  pthread_join(Thread, NULL);
  pthread_create(&Thread, NULL, compete, (void *)look);
  void *Mixed[] = {compete((void *)yield), NULL};
  pthread_join(Thread, &Mixed[1]);
  printf("mixed actions: %d\n", Mixed[0] || Mixed[1]);
  sigaltstack(&(stack_t){NULL, SS_DISABLE, 0}, NULL);
  take("urgent", SIGURG);
}
