// Damage to snapshots, in their own file or in a merged one, never changes a count without a word.
//
// DEFINE: %{damage} = %python %S/Inputs/damage.py %tally
// RUN: %tally-cc -O0 %s -o %t && umask 0 && %t && %tally merge -o %t.tally
// RUN: %facts --from warm --check 'calls("step") == 1'
// RUN: stat -c %%a "$TALLY_OUTPUT"/*.snapshots %t.tally | xargs | grep -x '600 600'
// RUN: %{damage} "$TALLY_OUTPUT" "$TALLY_OUTPUT"/*.snapshots warm cut zero flip
// RUN: %{damage} %t.tally %t.tally warm flip
//
// A kill during a snapshot leaves spare bytes, which are no damage.
// RUN: echo spare | tee -a "$TALLY_OUTPUT"/*.snapshots
// RUN: %facts --from warm --check 'calls("step") == 1 and not report["partial"]'
//
// Those before the damage still serve, and a merge neither hides the damage nor adds to it.
// RUN: truncate -s -20 "$TALLY_OUTPUT"/*.snapshots
// RUN: %tally merge -o %t.tally 2>&1 | FileCheck %s
// RUN: %tally snapshot --list 2>&1 | FileCheck %s
// RUN: %facts %t.tally --from warm#1 --check 'calls("step") == 1001 and report["partial"]'
// RUN: %facts --check 'calls("step") == 2001 and not report["partial"]'
// CHECK: warning: the snapshots of {{.*}} are truncated or damaged after 1 snapshot
//
// Format 1 has no checksums, but zeros and impossible counts show.
// RUN: mkdir %t.old && cd %t.old && tar -xf %S/../compatibility/Inputs/format1/profiles.tar.gz exit
// RUN: %{damage} exit exit/*.snapshots joined cut zero
// RUN: %python -c 'import sys; f = open(sys.argv[1], "r+b"); d = f.read(); \
// RUN:   f.seek(d.index((100000).to_bytes(8, "little")) + 3); f.write(b"\1")' exit/*.snapshots
// RUN: not %tally report exit --from joined 2>&1 | grep 'does not agree with it'

#include <tally/tally.h>

void step(void) {}

int main(void) {
  for (int Round = 0; Round < 2; ++Round) {
    for (int I = 0; I < 1000; ++I)
      step();
    tally_snapshot("warm");
  }
  step();
}
