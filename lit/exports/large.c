// Paths that were cut, and stacks too deep to write whole, lose no calls.
//
// RUN: echo 'void leaf(void); void link0(void) { leaf(); }' > %t.c
// RUN: seq 1100 | awk '{ print "void link" $1 "(void) { link" $1 - 1 "(); }" }' >> %t.c
// RUN: %tally-cc -O0 %s %t.c -o %t && %t
// RUN: %tally export --format folded --weight calls -o %t.out
// RUN: awk -F';' '$NF == "leaf 1" { print NF, $1, $512 }' %t.out | FileCheck %s --check-prefix=DEEP
// DEEP: 1024 main [frames missing]
//
// RUN: env TALLY_MEMORY_LIMIT=256K %t paths
// RUN: %tally export --format folded --weight calls -o %t.out 2>&1 | grep 'paths were cut'
// RUN: grep '\[frames missing\];leaf ' %t.out
// RUN: awk '/;leaf / { Sum += $NF } END { print Sum }' %t.out | grep -x 4096

#include "../Inputs/many_paths.h"

KEPT void leaf(void) { WORK(); }

void link1100(void);

int main(int Count, char **Arguments) {
  (void)Arguments;
  Count > 1 ? level12() : link1100();
}
