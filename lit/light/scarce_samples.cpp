// Hundreds of short functions do the same work equally often, and most get no sample. Each still
// has about its share of the time. A loop keeps what its samples say, and its caller gets none.
//
// RUN: %tally-cxx -O1 --tally-light %s -o %t && %t
// RUN: %facts --check '0.3 < min(steps := [one["cpu_ns"] for one in report["functions"] \
// RUN:     if "step" in one["symbol"]]) * 600 / sum(steps)' \
// RUN:   --check '150e6 < total_cpu("loop") < 260e6 and row("relay")["cpu_ns"] < 1e6' \
// RUN:   --check 'sum(one["cpu_ns"] for one in report["functions"]) == report["processes"][0]["cpu_ns"]' \
// RUN:   > /dev/null

#include "../Inputs/burn.h"

#include <utility>

template <int Index> __attribute__((noinline)) void step() {
  for (volatile int Round = 0; Round < 4; Round = Round + 1)
    Sink = Index;
}
template <int... Index> void runAll(std::integer_sequence<int, Index...> /*unused*/) {
  static void (*const All[])() = {step<Index>...};
  for (auto *One : All)
    One();
}

KEPT void loop() { BURN(200); }
KEPT void relay() {
  loop();
  Sink = 0;
}

int main() {
  relay();
  FOR_CPU_MS(400) {
    REPEAT(100) { runAll(std::make_integer_sequence<int, 600>()); }
  }
}
