// A record that leads the watcher astray ends the watcher, and neither the program nor its counts.
//
// RUN: %tally-cxx %O -std=c++17 -I %S/../.. %s -o %t && %t
// RUN: %facts --check "any('thread was missing' in note for note in report['notes'])" | FileCheck %s
// CHECK: function step calls=2000
// CHECK: process ended=exit

#include "../Inputs/subject.h"
#include "rt/format/layout.h"
#include "rt/format/probes.h"

using namespace tally::layout;

extern __thread Slot *Position asm(TALLY_ABI_NAME(position));

KEPT void step() { WORK(); }

__attribute__((noinline, no_instrument_function)) static void misleadWatcher() {
  Thread &Me = *nodeOf(Position->Callee)->Tree;
  // The first thread's record is in the page that the header starts.
  auto &Profile = *reinterpret_cast<Header *>(reinterpret_cast<uintptr_t>(&Me) / 4096 * 4096);
  Node *Owner = Me.Owner;
  __atomic_store_n(&Me.Owner, nullptr, __ATOMIC_SEQ_CST);
  for (int Ms = 0; Ms < 10'000; ++Ms, usleep(1000))
    if ((__atomic_load_n(&Profile.Flags, __ATOMIC_SEQ_CST) & WatcherWasMissing) != 0)
      break;
  Me.Owner = Owner;
}

int main() {
  REPEAT(1000) step();
  misleadWatcher();
  REPEAT(1000) step();
}
