// A recursive function's total counts each moment once.
//
// DEFINE: %{check} = %facts --check '25e6 <= total("descend") <= total("main")' \
// DEFINE:   --check '5e6 <= row("descend")["shortest_ns"] <= total("descend") - 19.9e6' \
// DEFINE:   --check 'row("descend")["longest_ns"] >= 25e6 and calls("descend") == 5'
// RUN: %tally-cc %O %s -o %t && %t && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}

#include "../Inputs/subject.h"

KEPT void descend(int Depth) {
  if (Depth > 1)
    descend(Depth - 1);
  SLEEP_MS(5);
}

int main(void) { descend(5); }
