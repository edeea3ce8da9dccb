// Hot lines have their source, and inlined functions are found by name, with no -g option.
//
// RUN: mkdir %t && cd %t && cp %s app.cpp && %tally-cxx -O2 -I%S app.cpp -o app && ./app
// RUN: %tally report --lines | FileCheck %s
// RUN: %tally report --lines "$TALLY_OUTPUT" | FileCheck %s
// RUN: %tally report --lines rare "$TALLY_OUTPUT" | FileCheck %s --check-prefix=ONE
// RUN: %tally report --function rare | FileCheck %s --check-prefix=ONE
// RUN: not %tally report --lines raer 2>&1 | grep "did you mean 'rare'"
// RUN: %facts --lines --check 'report["lines"][0]["symbol"] == "main"' \
// RUN:   --check '"often" in report["lines"][0]["function"]' \
// RUN:   --check 'report["lines"][0]["source"].endswith("BURN(200); }")' \
// RUN:   --check 'sum(one["cpu_ns"] for one in report["lines"]) == report["processes"][0]["cpu_ns"]'
// RUN: %tally report --lines --format csv | grep '^main,.*often.*app.cpp,[0-9]*,'
//
// Exports have the lines too. Callgrind's is the one that the code was inlined at.
// RUN: %tally export --format callgrind | FileCheck %s --check-prefix=CALLGRIND
//
// A source that may not be the one that was compiled is not shown.
// RUN: touch -d tomorrow app.cpp && %tally report --lines > out
// RUN: FileCheck %s --check-prefix=NO-TEXT --implicit-check-not=BURN < out
// RUN: rm app.cpp && %tally report --lines | FileCheck %s --check-prefix=NO-TEXT
//
// A merged file needs no binary, also when it is merged again. Without one, probes still give names.
// RUN: %tally merge -o first.tally && rm app && %tally merge -o again.tally first.tally
// RUN: %tally report --lines again.tally | FileCheck %s --check-prefix=NO-TEXT
// RUN: %tally report --lines | FileCheck %s --check-prefix=GONE
// RUN: cp /bin/true app && %tally report --lines | grep "app' has changed since the run"
// GONE: main (no line)
// GONE: app' is gone

#include "../Inputs/burn.h"

#define INLINE inline __attribute__((always_inline))

// CHECK:      Hot lines: ~{{.*}} 100% of the CPU time
// CHECK:      cpu% cpu +/- function where source
// CHECK-NEXT: often app.cpp:[[#@LINE+2]] INLINE void often() { BURN(200); }
// NO-TEXT:    often app.cpp:[[#@LINE+1]]{{$}}
INLINE void often() { BURN(200); }
// CHECK-NEXT: rare app.cpp:[[#@LINE+4]] INLINE void rare() { BURN(80); }
// ONE:        Hot lines of rare
// ONE-NOT:    often
// ONE:        rare app.cpp:[[#@LINE+1]]
INLINE void rare() { BURN(80); }

// CHECK:      Inlined functions
// CHECK:      {{ }}main{{$}}
// CHECK-NEXT: -both app.cpp:[[#@LINE+14]] both();
// CHECK-NEXT: -often app.cpp:[[#@LINE+3]] often();
// CHECK:      -rare app.cpp:[[#@LINE+3]] rare();
INLINE void both() {
  often();
  rare();
}

// NO-TEXT:   No source text: '{{.*}}app.cpp'
// CALLGRIND: events: time_ns calls cpu_ns
// CALLGRIND: {{^}}[[#@LINE+4]] {{[0-9]+}} 0 {{[0-9]{9}$}}
int main() {
  // Nothing is called here.
  Sink = 0;
  both();
}
