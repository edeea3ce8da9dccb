// However a process ends, the report has its calls, its open frames' time, how it ended and where
// each thread was; and its file is small.
//
// RUN: %tally-cc %O -pthread %s -o %t && ulimit -c 0
// DEFINE: %{how} =
// DEFINE: %{status} =
// DEFINE: %{ended} =
// DEFINE: %{check} = rm -rf "$TALLY_OUTPUT"; status=0; %t %{how} || status=$?; \
// DEFINE:   test $status = %{status} && test $(du -k "$TALLY_OUTPUT"/* | cut -f1) -lt 100 && \
// DEFINE:   %facts --check '[(p["ended"], p["signal"]) for p in report["processes"]] == [%{ended}]' \
// DEFINE:     --check 'total("outer") >= 20e6 and total("waiter") >= 20e6' \
// DEFINE:     --check 'report["threads"][0]["last_seen"][:3] == ["main", "outer", "end"]' \
// DEFINE:     --check 'report["threads"][1]["last_seen"][0] == "waiter"' | FileCheck %s
// DEFINE: %{small} = test $(cat "$TALLY_OUTPUT"/* | wc -c) -lt 100000
//
// REDEFINE: %{how} = kill
// REDEFINE: %{status} = 137
// REDEFINE: %{ended} = ("killed", None)
// RUN: %{check} && test $(cat "$TALLY_OUTPUT"/* | wc -c) -lt 1000000
// RUN: test $(stat -c %%a "$TALLY_OUTPUT"/*) = 600
// REDEFINE: %{how} = $signal
// REDEFINE: %{status} = $((128 + signal))
// REDEFINE: %{ended} = ("signal", '$signal')
// RUN: for signal in 1 2 13 15; do %{check} && %{small} || exit 1; done
// REDEFINE: %{how} = segv
// REDEFINE: %{status} = 139
// REDEFINE: %{ended} = ("signal", 11)
// RUN: %{check} && %{small}
// REDEFINE: %{how} = abort
// REDEFINE: %{status} = 134
// REDEFINE: %{ended} = ("signal", 6)
// RUN: %{check} && %{small}
// REDEFINE: %{how} = _exit
// REDEFINE: %{status} = 3
// REDEFINE: %{ended} = ("exit", None)
// RUN: %{check} && %{small}
// CHECK: function step calls=100000

#include "../Inputs/subject.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static pthread_barrier_t Started;
static int *volatile Null;

KEPT void step(void) { WORK(); }

KEPT void *waiter(void *Unused) {
  pthread_barrier_wait(&Started);
  pause();
  return Unused;
}

KEPT void end(const char *Way) {
  char How = Way[0];
  int Signal = (int)strtol(Way, NULL, 10);
  if (Signal != 0)
    signal(Signal, SIG_DFL), raise(Signal);
  if (How == 'k')
    raise(SIGKILL);
  if (How == 's')
    *Null = 1;
  if (How == 'a')
    abort();
  _exit(3);
}

KEPT void outer(const char *How) {
  REPEAT(100000) step();
  SLEEP_MS(20);
  end(How);
}

int main(int Count, char **Arguments) {
  pthread_t Thread;
  pthread_barrier_init(&Started, NULL, 2);
  pthread_create(&Thread, NULL, waiter, NULL);
  pthread_barrier_wait(&Started);
  outer(Arguments[1]);
}
