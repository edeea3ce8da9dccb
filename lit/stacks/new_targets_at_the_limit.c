// An old path that finds new targets past the memory limit still has their time in its total.
//
// RUN: %tally-cc %O %s -o %t && env TALLY_MEMORY_LIMIT=64K TALLY_TIMING=exact %t
// RUN: %facts --check '20e6 <= total("nap") <= total("dispatch") <= total("main")' | FileCheck %s
// CHECK: path nap calls=1
// CHECK: site dispatch -> nap indirect calls=1

#include "../Inputs/subject.h"

static void (*volatile Target)(void);

KEPT void dispatch(void) {
  Target();
  WORK();
}
KEPT void nothing(void) {}
KEPT void nap(void) { SLEEP_MS(20); }

#define FOUR(F, N) F(N##0) F(N##1) F(N##2) F(N##3)
#define SIXTEEN(F, N) FOUR(F, N##0) FOUR(F, N##1) FOUR(F, N##2) FOUR(F, N##3)
#define MANY(F, N) SIXTEEN(F, N##0) SIXTEEN(F, N##1) SIXTEEN(F, N##2) SIXTEEN(F, N##3)
#define DEFINE(Name)                                                                               \
  KEPT void Name(void) { WORK(); }
#define CALL(Name) Name();

MANY(DEFINE, a)
MANY(DEFINE, b)
MANY(DEFINE, c)

int main(void) {
  void (*const Targets[])(void) = {nothing, nap};
  // One site, so that both rounds take one path.
  for (volatile int Turn = 0; Turn < 2; Turn = Turn + 1) {
    Target = Targets[Turn];
    dispatch();
    MANY(CALL, a)
    MANY(CALL, b)
    MANY(CALL, c)
  }
}
