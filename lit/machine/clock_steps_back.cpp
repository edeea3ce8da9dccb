// When the cycle counter steps back, the monotonic clock takes over and later times are true.
// The program fakes the step by moving its thread's last reading far ahead.
//
// RUN: %tally-cxx %O -std=c++17 -I %S/../.. %s -o %t && %t > %t.source
// RUN: %facts --check 'report["processes"][0]["clock"] == "monotonic"' \
// RUN:   --check "any('stepped back' in note for note in report['notes']) == $(cat %t.source)" \
// RUN:   --check "total('nap') >= 19e6 * $(cat %t.source)" | FileCheck %s
// CHECK: function nap calls=1

#include "../Inputs/subject.h"
#include "rt/format/layout.h"
#include "rt/format/probes.h"

#include <cstdio>

using namespace tally::layout;

extern __thread Slot *Position asm(TALLY_ABI_NAME(position));

KEPT void nap() { SLEEP_MS(20); }

int main() {
  Thread &Me = *nodeOf(Position->Callee)->Tree;
  // The first thread's record is in the page that the header starts.
  auto &Profile = *reinterpret_cast<Header *>(reinterpret_cast<uintptr_t>(&Me) / 4096 * 4096);
  bool UsesCounter = Profile.Source == Clock::CycleCounter;
  if (UsesCounter)
    Me.LastRead += uint64_t{1} << 32;
  nap();
  std::printf("%d\n", UsesCounter);
}
