// Once many functions have proved short, a very short one is no longer timed for 256 calls. One
// with longer calls still is, and so are all in a small program.
//
// DEFINE: %{late} = f["estimated"] for f in report["functions"] if "late" in (f["symbol"] or "")
// RUN: %tally-cc -O1 %s -o %t && %t large
// RUN: %facts --check 'any(%{late})' | FileCheck %s
// RUN: %t && %facts --check 'not any(%{late})' | FileCheck %s
// CHECK: function late00 calls=200
// CHECK: function usleep calls=40 child_calls=0 native=1 estimated=0

#include "../Inputs/subject.h"

#define FOUR(Each, Name) Each(Name##0) Each(Name##1) Each(Name##2) Each(Name##3)
#define SIXTEEN(Each, Name)                                                                        \
  FOUR(Each, Name##0) FOUR(Each, Name##1) FOUR(Each, Name##2) FOUR(Each, Name##3)
#define SIXTY_FOUR(Each, Name)                                                                     \
  SIXTEEN(Each, Name##0) SIXTEEN(Each, Name##1) SIXTEEN(Each, Name##2) SIXTEEN(Each, Name##3)
#define EARLY(Each) SIXTY_FOUR(Each, early0) SIXTY_FOUR(Each, early1) SIXTY_FOUR(Each, early2)
#define DEFINE(Name)                                                                               \
  KEPT void Name(void) { WORK(); }
#define CALL(Name) Name();

EARLY(DEFINE)
SIXTEEN(DEFINE, late)

int main(int Count, char **Arguments) {
  REPEAT(Count > 1 ? 600 : 0) { EARLY(CALL); }
  REPEAT(200) { SIXTEEN(CALL, late); }
  REPEAT(40) { usleep(10); }
}
