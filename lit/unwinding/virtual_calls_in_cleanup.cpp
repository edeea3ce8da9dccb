// A virtual call that only an exception reaches counts each of its targets.
//
// RUN: %run-cxx %O %s && %facts | FileCheck %s
// CHECK-DAG: site guarded -> _ZN5Large5closeEv virtual calls=1000
// CHECK-DAG: site guarded -> _ZN5Small5closeEv virtual calls=2000
// CHECK-DAG: path main > guarded > _ZN5Large5closeEv > flush calls=1000
// CHECK-DAG: path main > guarded > flush calls=3000

#include "../Inputs/subject.h"

KEPT void flush() { WORK(); }

struct Small {
  virtual ~Small() = default;
  [[gnu::noinline]] virtual void close() { WORK(); }
};
struct Large : Small {
  [[gnu::noinline]] void close() override { flush(), WORK(); }
};

KEPT void fail() {
  if (Sink >= 0)
    throw 1;
}

KEPT void guarded(Small &File) {
  try {
    fail();
  } catch (int) {
    File.close();
    flush();
  }
}

int main() {
  Small One;
  Large Other;
  REPEAT(3000) { guarded(Round % 3 == 0 ? Other : One); }
}
