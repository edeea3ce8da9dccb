// No merge loses a profile: not by removing it, and not by writing over it.
//
// RUN: %tally-cc -O0 %s -o %t && %t && %t
//
// Only the selected run goes. The merged file that a later merge replaces is kept.
// RUN: %tally merge --remove -o %t.tally && ls "$TALLY_OUTPUT" | count 2
// RUN: %tally merge --remove -o %t.tally 2>&1 | grep -F "is now '%t.tally.~1~'"
// RUN: test ! -e "$TALLY_OUTPUT"
// RUN: %facts %t.tally %t.tally.~1~ --from start --check 'calls("step") == 2'
// RUN: %tally merge %t.tally %t.tally.~1~ -o %t.tally && test ! -e %t.tally.~2~
//
// The manual's recipe keeps every run, and leaves what runs on or cannot be read.
// RUN: %t && %t && echo junk > "$TALLY_OUTPUT"/junk.tally
// RUN: PATH=$(dirname %tally):$PATH %t "$(grep '^tally merge' %S/../../docs/ranks.md)"
// RUN: %facts "$TALLY_OUTPUT".tally --from start --check 'calls("step") == 3'
// RUN: rm "$TALLY_OUTPUT".tally "$TALLY_OUTPUT"/junk.tally
// RUN: %facts --all --check 'calls("step") == 1 and calls("system") == 1'
//
// Nothing else is written over a merged file or snapshots, whatever their names.
// RUN: cp %t.tally %t.pack && not %tally report -o %t.pack 2>&1 | grep 'that file is a profile'
// RUN: not %tally merge -o "$TALLY_OUTPUT"/*.snapshots 2>&1 | grep "a profile's snapshots"
// RUN: not %tally merge --remove -o - 2>&1 | grep 'give -o a file'
//
// Damaged snapshots stay, with their profile.
// RUN: rm -r "$TALLY_OUTPUT" && %t && truncate -s -8 "$TALLY_OUTPUT"/*.snapshots
// RUN: %tally merge --remove -o %t.damaged 2>&1 | grep 'not removing the files of 1 process with'
// RUN: ls "$TALLY_OUTPUT" | count 2

#include <stdlib.h>
#include <tally/tally.h>

void step(void) {}

int main(int Argc, char **Argv) {
  tally_snapshot("start");
  step();
  return Argc > 1 && system(Argv[1]) != 0;
}
