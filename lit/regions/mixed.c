// Every way to use a region, mixed at random with recursion and signals, keeps exact counts. The
// program counts for itself, and prints what the report must say.
//
// RUN: %tally-cc -O2 %s -o %t
// RUN: for mode in adaptive adaptive adaptive exact off; do \
// RUN:   TALLY_TIMING=$mode %t > %t.check && %facts --check "$(cat %t.check)" > /dev/null || exit 1; \
// RUN: done

#include "../Inputs/subject.h"

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <tally/tally.h>

static long Leaves, Scopes, Pairs, Wrapped, Choices;

static unsigned draw(unsigned Limit) {
  static unsigned State;
  State = (State * 1664525) + 1013904223;
  return (State >> 16) % Limit;
}

KEPT void leaf(void) { ++Leaves; }
KEPT void start(void) { TALLY_BEGIN("wrapped"); }
KEPT void stop(void) { TALLY_END("wrapped"); }
KEPT void interrupt(int Signal) { WORK(); }

KEPT void choose(int Depth);

KEPT void descend(int Depth) {
  if (Depth != 0)
    choose(Depth - 1);
  leaf();
}

KEPT void choose(int Depth) {
  ++Choices;
  for (unsigned Left = draw(4); Left != 0; --Left) {
    unsigned Way = draw(5);
    if (Way == 0) {
      ++Scopes;
      TALLY_REGION("scope");
      descend(Depth);
    } else if (Way == 1) {
      ++Pairs;
      TALLY_BEGIN("pair");
      descend(Depth);
      TALLY_END("pair");
    } else if (Way == 2) {
      ++Wrapped;
      start();
      descend(Depth);
      stop();
    } else if (Way == 3) {
      descend(Depth);
    }
  }
}

int main(void) {
  signal(SIGALRM, interrupt);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  REPEAT(10000) choose(4);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
  printf("[calls(name) for name in ('leaf', 'scope', 'pair', 'wrapped', 'choose')]"
         " == [%ld, %ld, %ld, %ld, %ld] and not report['region_faults']\n",
         Leaves, Scopes, Pairs, Wrapped, Choices);
}
