// The language's own routines are special, unless the program has probed versions of them.
//
// RUN: %run-cxx %O %s && %facts | FileCheck %s --check-prefixes=CHECK,LIBRARY
// RUN: %run-cxx %O -DOWN %s && %facts | FileCheck %s --check-prefixes=CHECK,OWN

#include "../Inputs/subject.h"

#include <cstdlib>

#ifdef OWN
[[gnu::noinline]] void *operator new(size_t Size) { return malloc(Size); }
[[gnu::noinline]] void operator delete(void *Block) noexcept { free(Block); }
[[gnu::noinline]] void operator delete(void *Block, size_t /*unused*/) noexcept { free(Block); }
#endif

struct Base {
  virtual ~Base() = default;
};
struct Derived : Base {};

// CHECK-DAG: site isDerived -> __dynamic_cast special calls=1
KEPT bool isDerived(Base *Any) { return dynamic_cast<Derived *>(Any) != nullptr; }

// LIBRARY-DAG: site main -> _Znwm special calls=1
// LIBRARY-DAG: site main -> _ZdlPv{{m?}} special calls=1
// OWN-DAG: site main -> _Znwm direct calls=1
// OWN-DAG: site main -> _ZdlPv{{m?}} direct calls=1
// OWN-DAG: site _Znwm -> malloc native calls=1
// CHECK-DAG: site main -> __cxa_guard_acquire special calls=1
int main() {
  int *volatile Number = new int;
  delete Number;
  static const unsigned Once = Sink;
  Derived One;
  return isDerived(&One) ? static_cast<int>(Once) : 1;
}
