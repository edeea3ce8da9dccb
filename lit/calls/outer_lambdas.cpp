// A lambda outside any function is probed. One in a function that asks for no probes is not.
//
// RUN: %tally-cxx %O %s -o %t && %t
// RUN: %facts --check 'sorted(f["line"] for f in report["functions"] if f["calls"] \
// RUN:   and not f["native"] and "::operator()" in f["name"]) == [100, 200, 300]' | FileCheck %s
// CHECK: function leaf calls=3

#include "../Inputs/subject.h"

#define APART __attribute__((noinline))

KEPT void leaf() { WORK(); }

#line 100
auto Global = []() APART { leaf(), WORK(); };

struct Holder {
#line 200
  void (*Action)() = []() APART { leaf(), WORK(); };
};

KEPT __attribute__((no_instrument_function)) void quiet() {
  []() APART { WORK(); }();
}

namespace inner {
__attribute__((no_instrument_function)) void quiet(int /*unused*/) {
  [] { []() APART { WORK(); }(); }();
}
} // namespace inner

int main() {
  struct Local {
#line 300
    void (*Action)() = []() APART { leaf(), WORK(); };
  };
  Global();
  Holder().Action();
  Local().Action();
  quiet();
  inner::quiet(0);
}
