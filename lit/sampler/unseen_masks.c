// A thread can block the samples' signal where no stand-in sees it. A wait that then lets all
// signals in must still take its whole time.
//
// RUN: %tally-cc -O2 %s -o %t && %t | FileCheck %s
// CHECK:      handler: 0 0 0
// CHECK-NEXT: handler on its own stack: 0 0 0
// CHECK-NEXT: raw mask: 0 0 0

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

static int Results[3];

static void work_and_wait(int Signal) {
  (void)Signal;
  sigset_t None;
  sigemptyset(&None);
  struct timespec Moment = {0, 1000000};
  struct epoll_event Event;
  BURN(20);
  Results[0] = ppoll(NULL, 0, &Moment, &None);
  BURN(20);
  Results[1] = pselect(0, NULL, NULL, NULL, &Moment, &None);
  BURN(20);
  Results[1] |= (int)syscall(SYS_ppoll, NULL, 0, &Moment, &None, 8);
  BURN(20);
  Results[2] = epoll_pwait(epoll_create1(0), &Event, 1, 1, &None);
}

static void show(const char *Case) {
  printf("%s: %d %d %d\n", Case, Results[0], Results[1], Results[2]);
}

static void handle_with(int Flags, int Byte) {
  struct sigaction Action = {.sa_handler = work_and_wait, .sa_flags = Flags};
  memset(&Action.sa_mask, Byte, sizeof(Action.sa_mask));
  sigaction(SIGUSR1, &Action, NULL);
  raise(SIGUSR1);
}

int main(void) {
  handle_with(0, 0xff);
  show("handler");
  sigaltstack(&(stack_t){malloc(1 << 20), 0, 1 << 20}, NULL);
  handle_with(SA_ONSTACK, 0);
  show("handler on its own stack");

  sigset_t All;
  memset(&All, 0xff, sizeof(All));
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &All, NULL, 8);
  work_and_wait(0);
  show("raw mask");
}
