// Remarks say what is probed, with its call sites by kind, and why the rest is not.
//
// RUN: %tally-cc -O2 -Rpass=tally -Rpass-missed=tally --tally-exclude='skip*' -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// RUN: %tally-cc -O2 --tally-exclude='skip*' -c %s -o %t.o 2>&1 | count 0

#include <stdio.h>
#include <string.h>

volatile int Sink;

// CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} 'tiny' is not probed: inlined everywhere, or never used
static void tiny(void) { Sink = 1; }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} 'skipped' is not probed: filtered out (--tally-exclude=skip*)
__attribute__((noinline)) void skipped(void) { Sink = 2; }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} 'marked' is not probed: marked no_instrument_function
__attribute__((no_instrument_function)) void marked(void) { Sink = 3; }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} 'leaf' is probed; call sites: none
__attribute__((noinline)) void leaf(void) { tiny(); }

// CHECK-DAG: 'all' is probed; call sites: 2 direct, 1 native, 1 indirect, 1 special, 1 direct or
void all(void (*Callback)(void), char *Text, size_t Size) {
  leaf();
  leaf();
  skipped();
  Callback();
  memset(Text, 0, Size);
  puts(Text);
}
