// A comparison or square root that becomes a few instructions is no call.
//
// RUN: %run-cc -O2 %s -lm && %facts | FileCheck %s --implicit-check-not='site main'
// CHECK: site main -> memcmp native calls=1
// CHECK: site main -> sqrt special calls=1

#include <math.h>
#include <string.h>

char Left[1000], Right[1000];
volatile double Positive = 4, Negative = -4;
volatile int Order;

int main(void) {
  Order = memcmp(Left, Right, 8);
  Order = memcmp(Left, Right, sizeof(Left));
  Positive = sqrt(Positive);
  Negative = sqrt(Negative);
}
