// With other.cpp, the program that the linking tests build, and what its report must say.
//
// CHECK: function leaf calls=3
// CHECK-NOT: function leaf
// CHECK: function shared calls=3 {{.*}} file=shared.h
// CHECK-NOT: function shared
// CHECK: function twinA calls=1
// CHECK: function twinB calls=2
// CHECK: kinds direct={{[0-9]+}} virtual=0 indirect=1 native=0
// CHECK: site main -> shared direct calls=1
// CHECK: site main -> shared indirect calls=1
// CHECK: site other -> shared direct calls=1

#include "shared.h"

void (*volatile Pointer)() = shared;

int main() {
  shared();
  Pointer();
  other();
  twinA();
  twinB();
  twinB();
}
