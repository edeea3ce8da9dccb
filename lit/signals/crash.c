// A crash is recorded with its signal and its true place, even in a function that is no longer
// timed, and the process dies of that signal.
//
// DEFINE: %{check} = %facts --check "report['processes'][0]['signal'] == $signal" \
// DEFINE:   --check 'report["threads"][0]["last_seen"][:3] == ["main", "middle", "fragile"]' \
// DEFINE:   | FileCheck %s
// RUN: %tally-cc %O %s -o %t && ulimit -c 0
// RUN: for case in segv:11 illegal:4 trap:5 raise:7 handler:11 passed:11 \
// RUN:   %if !aarch64 %{ divide:8 %}; do \
// RUN:   signal=${case#*:} status=0; %t $case || status=$?; \
// RUN:   test $status = $((128 + signal)) && %{check} || exit 1; \
// RUN: done
// CHECK: function fragile calls=100000
// CHECK: process ended=signal

#include "../Inputs/subject.h"

#include <signal.h>

static int *volatile Null;
static volatile int Zero;
static void (*Previous)(int);

#define UNPROBED KEPT __attribute__((no_instrument_function))

UNPROBED void passOn(int Signal) {
  if (Previous == SIG_DFL) {
    signal(Signal, SIG_DFL);
    raise(Signal);
  } else {
    Previous(Signal);
  }
}
UNPROBED void installFromLibrary(void) { Previous = signal(SIGSEGV, passOn); }

KEPT void giveUp(int Signal) {
  signal(Signal, SIG_DFL);
  WORK();
}

KEPT void fragile(char How) {
  WORK();
  if (How == 'i')
    __asm__ volatile(X86_OR_ARM("ud2", "udf #0"));
  else if (How == 'd')
    Sink = Sink / Zero;
  else if (How == 't')
    __builtin_debugtrap();
  else if (How == 'r')
    raise(SIGBUS);
  else if (How != 0)
    *Null = 1;
}

KEPT void middle(char How) { fragile(How), WORK(); }

int main(int Count, char **Arguments) {
  char How = Arguments[1][0];
  signal(SIGPIPE, SIG_IGN);
  if (How == 'h')
    signal(SIGSEGV, giveUp);
  if (How == 'p')
    installFromLibrary();
  REPEAT(100000) middle(Round == 99999 ? How : 0);
}
