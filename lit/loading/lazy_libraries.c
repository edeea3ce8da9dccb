// A probed program and its probed library, bound lazily, share one runtime and one tree.
//
// RUN: %tally-cc %O -shared -fPIC -Wl,-z,lazy -DNAME=inner %S/Inputs/plugin.c -o %t.so
// RUN: %tally-cc %O -Wl,-z,lazy %s %t.so -o %t && %t
// RUN: ls "$TALLY_OUTPUT" | count 1
// RUN: %facts | FileCheck %s
// CHECK: path main > run > inner calls=7000
// CHECK: site main -> run direct calls=1
// CHECK: site run -> inner direct calls=7000

void run(int Count);

int main(void) { run(7000); }
