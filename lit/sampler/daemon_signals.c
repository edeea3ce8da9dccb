// A daemon that takes the signals whose default is to be ignored, by a handler or a signalfd, is
// sampled, with or without a terminal. It sees its signals as it would without Tally.
//
// RUN: %clang -O2 %s -o %t.plain && %tally-cc -O2 --tally-light %s -o %t
// RUN: for how in handler signalfd both terminal; do \
// RUN:   setsid -w %t.plain $how > %t.expected && setsid -w %t $how > %t.out && diff %t.expected %t.out && \
// RUN:   %facts --check 'total_cpu("work") > 100e6 and not report["notes"]' > /dev/null && \
// RUN:   rm -r $TALLY_OUTPUT || exit 1; \
// RUN: done

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

static volatile sig_atomic_t Handled;
static void count(int Signal) { Handled += Signal; }

static void show(const char *When) {
  sigset_t Blocked, Pending;
  sigprocmask(SIG_BLOCK, NULL, &Blocked);
  sigpending(&Pending);
  printf("%s: handled %d", When, Handled);
  for (int Signal = SIGURG; Signal <= SIGWINCH; Signal += SIGWINCH - SIGURG) {
    struct sigaction Action;
    sigaction(Signal, NULL, &Action);
    printf(", blocked %d pending %d default %d", sigismember(&Blocked, Signal),
           sigismember(&Pending, Signal), Action.sa_handler == SIG_DFL);
  }
  puts("");
}

KEPT void work(void) { BURN(80); }

int main(int Count, char **Arguments) {
  char How = Arguments[1][0];
  if (How == 't') {
    int Master = posix_openpt(O_RDWR);
    if (unlockpt(Master) != 0 || open(ptsname(Master), O_RDWR) < 0)
      return 1;
    signal(SIGHUP, SIG_IGN);
  }
  sigset_t All, Usual;
  sigfillset(&All);
  sigemptyset(&Usual);
  sigprocmask(SIG_SETMASK, &All, NULL);
  if (How == 's')
    sigaddset(&Usual, SIGURG);
  else
    signal(SIGURG, count);
  if (How == 'b')
    signal(SIGWINCH, count);
  work();
  show("set up");
  sigprocmask(SIG_SETMASK, &Usual, NULL);
  raise(SIGURG);
  raise(SIGWINCH);
  work();
  show("raised");
  struct signalfd_siginfo Info = {0};
  printf("read %zd\n", read(signalfd(-1, &Usual, SFD_NONBLOCK), &Info, sizeof(Info)));
}
