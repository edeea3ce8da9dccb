// Frames that are open at exit() or abort() get their time so far.
//
// DEFINE: %{check} = %facts --check 'total("main > outer > inner") >= 20e6' | FileCheck %s
// RUN: %run-cc %O %s && %{check} -DCALL=exit -DHOW=exit
// RUN: %run-cc %O -DABORT %s && %{check} -DCALL=abort -DHOW=signal
// CHECK: path main > outer > inner > [[CALL]] calls=1
// CHECK: process ended=[[HOW]]

#include "../Inputs/subject.h"

#include <stdlib.h>

KEPT void inner(void) {
  SLEEP_MS(20);
#ifdef ABORT
  abort();
#else
  exit(3);
#endif
}
KEPT void outer(void) { inner(); }

int main(void) { outer(); }
