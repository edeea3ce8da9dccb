// A child that returns through an inherited recursion counts the calls on its way up.
//
// RUN: %run-cc %O %s && %facts --check 'not report["partial"]' | FileCheck %s
// CHECK: function even calls=501
// CHECK: function odd calls=500
// CHECK: function onTheWayUp calls=2002

#include "Inputs/children.h"

static pid_t Child;

KEPT void onTheWayUp(void) { WORK(); }
KEPT void even(int Depth);

KEPT void odd(int Depth) {
  even(Depth - 1);
  onTheWayUp();
}

KEPT void even(int Depth) {
  if (Depth == 0)
    Child = fork();
  else
    odd(Depth - 1);
  onTheWayUp();
}

int main(void) {
  even(1000);
  if (Child != 0)
    await(Child);
}
