// A function that can return before its calls builds no frame on that way, as without probes. It is
// counted on either way, called directly or called back.
//
// RUN: %run-cc %O %s
// RUN: %facts | FileCheck %s
// CHECK-DAG: function visit calls=1212 child_calls=1200
// CHECK-DAG: site visit -> visit direct calls=600
// CHECK-DAG: path main > after calls=1
//
// RUN: %if x86_64 && llvm-19 %{ %tally-cc -O2 -S %s -o - | FileCheck %s --check-prefix=CODE %}
// CODE-LABEL: {{^}}visit:
// CODE-NOT:   push
// CODE:       testl %edi, %edi

#include "../Inputs/subject.h"

#include <signal.h>

KEPT void note(void) { Sink = 1; }

KEPT void visit(int Depth) {
  if (Depth != 0) {
    visit(Depth - 1);
    note();
  }
  Sink = 2;
}

KEPT void after(void) { Sink = 3; }

int main(void) {
  signal(SIGHUP, visit);
  for (int Round = 0; Round < 600; ++Round)
    raise(SIGHUP);
  for (int Round = 0; Round < 12; ++Round)
    visit(0);
  after();
  Sink = 0;
}
