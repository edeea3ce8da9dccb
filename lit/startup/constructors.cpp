// Constructors of every priority and in libraries, static destructors and exit handlers count.
//
// RUN: %tally-cxx %O -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %tally-cxx %O %s %t.so -o %t && %t && %facts | FileCheck %s
// RUN: %tally-cxx %O -DLIBRARY -c %s -o %t.o
// RUN: %tally-cxx %O -static %s %t.o -o %t && %t && %facts | FileCheck %s
// CHECK: function atEnd calls=1
// CHECK: function early calls=1
// CHECK: function inLibrary calls=4
// CHECK: function inProgram calls=5
// CHECK: function late calls=1
// CHECK: process ended=exit

#include "../Inputs/subject.h"

#include <cstdlib>

#ifdef LIBRARY
KEPT void inLibrary() { WORK(); }
#define NOTE inLibrary
#else
KEPT void inLibrary();
KEPT void inProgram() { WORK(); }
#define NOTE inProgram
#endif

namespace {
struct Global {
  [[gnu::always_inline]] Global() { NOTE(); }
  [[gnu::always_inline]] ~Global() { NOTE(); }
} Instance;
} // namespace

#ifdef LIBRARY
[[gnu::constructor(101)]] static void load() { NOTE(); }
#else
KEPT __attribute__((constructor(101))) void early() { NOTE(); }
KEPT __attribute__((destructor(101))) void late() { NOTE(); }
KEPT void atEnd() { NOTE(); }

int main() {
  inLibrary();
  std::atexit(atEnd);
}
#endif
