// A forked child has its own counts only, also in the calls that were open at the fork. A child of
// vfork leaves its parent's alone, and a kill loses none.
//
// RUN: %tally-cc %O --tally-light %s -o %t && not --crash %t
// RUN: %facts | FileCheck %s
//
// CHECK-DAG: function inChild calls=40 child_calls=0
// CHECK-DAG: function inParent calls=1010 child_calls=0
// CHECK-DAG: function inGrandchild calls=3 child_calls=0
// CHECK-DAG: function split calls=2 child_calls
// CHECK-DAG: site main -> inChild direct calls=20 line
// CHECK-DAG: site main -> inChild indirect calls=20 line
// CHECK-DAG: site main -> inGrandchild direct calls=3 line
// CHECK-DAG: site main -> inParent direct calls=1000 line
// CHECK-DAG: site spawn -> inParent direct calls=10 line
// CHECK-DAG: process ended=killed

#include "../Inputs/subject.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS(Count) for (volatile int Round = 0; Round < (Count); ++Round)

KEPT void inParent(void) { Sink = 0; }
KEPT void inChild(void) { Sink = 0; }
KEPT void inGrandchild(void) { Sink = 0; }
void (*volatile Pointer)(void) = inChild;

/// Returns whether this is the child. The parent waits for it.
static KEPT int split(void) {
  if (fork() == 0)
    return 1;
  wait(0);
  return 0;
}

static KEPT void spawn(void) {
  if (vfork() == 0) {
    inChild();
    _exit(0);
  }
  wait(0);
  ROUNDS(10) inParent();
}

int main(void) {
  ROUNDS(1000) inParent();
  if (split()) {
    ROUNDS(20) {
      inChild();
      Pointer();
    }
    if (split())
      ROUNDS(3) inGrandchild();
    return 0;
  }
  spawn();
  raise(SIGKILL);
}
