// Functions and sites have their exact counts, files and lines, at every level and in every mode.
//
// DEFINE: %{check} = %facts | FileCheck %s
// RUN: for Level in -O0 -O1 -O2 -O3 -Os -Oz; do %run-cc $Level %s && %{check} || exit 1; done
// RUN: rm -r $TALLY_OUTPUT && env TALLY_TIMING=exact %t && %{check}
// RUN: rm -r $TALLY_OUTPUT && env TALLY_TIMING=off %t && %{check}

#include "../Inputs/subject.h"

// CHECK-DAG: function leaf calls=30001 child_calls=0 native=0 {{.*}} file=counts.c line=[[#@LINE+1]]
KEPT static void leaf(void) { WORK(); }

// CHECK-DAG: function branch calls=10000 child_calls=30000 native=0
KEPT void branch(int Times) {
#pragma nounroll
  REPEAT(Times) {
    // CHECK-DAG: site branch -> leaf direct calls=30000 line=[[#@LINE+1]]
    leaf();
  }
}

// CHECK-DAG: function main calls=1 child_calls=10002 native=0
// CHECK-DAG: function getpid calls=1 child_calls=0 native=1
// CHECK-DAG: kinds direct=40001 virtual=0 indirect=0 native=1 special=0
// CHECK-DAG: path main > branch > leaf calls=30000
// CHECK-DAG: path main > leaf calls=1
int main(void) {
  volatile int Times = 3;
  REPEAT(10000) { branch(Times); }
  // CHECK-DAG: site main -> leaf direct calls=1 line=[[#@LINE+1]]
  leaf();
  return getpid() == 0;
}
