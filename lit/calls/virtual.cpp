// A call through a vtable is virtual, wherever it lands; one that the compiler resolves is direct.
//
// RUN: %run-cxx %O %s && %facts | FileCheck %s
// RUN: %run-cxx %O -fno-strict-aliasing -fstrict-vtable-pointers -fno-pie -no-pie %s && %facts | FileCheck %s

#include "../Inputs/subject.h"

#include <exception>

struct Large {
  long Words[8];
};
struct Shape {
  virtual void draw() = 0;
  virtual Large bounds() = 0;
};
struct Named {
  virtual void name() = 0;
};
struct Square final : Shape, Named {
  [[gnu::noinline]] void draw() override { WORK(); }
  [[gnu::noinline]] Large bounds() override { return {{Sink}}; }
  [[gnu::noinline]] void name() override { WORK(); }
};

// CHECK-DAG: site dispatch -> _ZN6Square4drawEv virtual calls=1000
// CHECK-DAG: site dispatch -> _ZN6Square6boundsEv virtual calls=1000
KEPT void dispatch(Shape &Any) {
  Any.draw();
  Any.bounds();
}

// CHECK-DAG: site secondBase -> {{_ZThn8_N6Square4nameEv|_ZN6Square4nameEv}} virtual calls=1
KEPT void secondBase(Named &Any) { Any.name(); }

// CHECK-DAG: site resolved -> _ZN6Square4drawEv direct calls=1
KEPT void resolved(Square &Known) { Known.draw(); }

// CHECK-DAG: site intoLibrary -> _ZNKSt9exception4whatEv virtual calls=1
// CHECK-DAG: function _ZNKSt9exception4whatEv calls=1 child_calls=0 native=1
KEPT void intoLibrary(const std::exception &Error) { Error.what(); }

// CHECK-DAG: kinds direct={{[0-9]+}} virtual=2002 indirect=0
int main() {
  Square One;
  REPEAT(1000) { dispatch(One); }
  secondBase(One);
  resolved(One);
  intoLibrary(std::exception());
}
