// A site is counted however far its slot is from the node: an instruction's offset is small.
//
// RUN: %tally-cc %O %s -o %t && %t && %facts --check 'calls("leaf") == 2 * 1536 + 6' > /dev/null

#include "../Inputs/subject.h"

#define TIMES_8(Code) Code Code Code Code Code Code Code Code
#define TIMES_512(Code) TIMES_8(TIMES_8(TIMES_8(Code)))

KEPT void leaf(void) { WORK(); }
void (*volatile Pointer)(void) = leaf;

KEPT void wide(void) { // NOLINT(readability-function-size)
  TIMES_512(leaf(); leaf(); leaf();)
  REPEAT(Sink != 0 ? 3 : 0) { Pointer(); }
}

int main(void) {
  wide();
  wide();
}
