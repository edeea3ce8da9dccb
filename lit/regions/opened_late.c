// A function that has long been hot one day leaves a region open. What its caller does next lies in
// the region, though it makes no call.
//
// RUN: %tally-cc %O %s -o %t && %t
// RUN: %facts --check 'total("main > through > first") >= 0.9 * total("through")' \
// RUN:   --check 'total("main > directly > second") >= 0.9 * total("directly")'

#include "../Inputs/subject.h"

#include <tally/tally.h>

enum { Last = 2000 };

KEPT void maybe(long Round, const char *Name) {
  if (Round == Last)
    TALLY_BEGIN(Name);
  WORK();
}
void (*volatile Pointer)(long, const char *) = maybe;

KEPT void through(void) {
  REPEAT(Last + 1) { Pointer(Round, "first"); }
  REPEAT(50000000) { WORK(); }
  TALLY_END("first");
}

KEPT void directly(void) {
  REPEAT(Last + 1) { maybe(Round, "second"); }
  REPEAT(50000000) { WORK(); }
  TALLY_END("second");
}

int main(void) { through(), directly(), WORK(); }
