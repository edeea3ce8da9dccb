// Regions nest with functions, and change no function's calls, sites or kinds.
//
// RUN: %tally-cxx %O -g %s -o %t && %t
// RUN: %facts --check 'total("nap") >= 2e6 and total("outer") >= total("nap")' \
// RUN:   --check 'row("tight")["shortest_ns"] and not row("tight")["total_estimated"]' \
// RUN:   --check 'row("outer")["region"] and not row("main")["region"]' \
// RUN:   --check 'total("level") <= total("descend")' \
// RUN:   --check 'not report["region_faults"] and len(report["callbacks"]) == 1' > %t.on
// RUN: FileCheck %s --implicit-check-not=tally_ < %t.on
// RUN: %tally-cxx %O -g -DTALLY_DISABLE %s -o %t.plain && %t.plain && %facts > %t.off
// The end of a scope is a clean-up, after which an exception is sent on by a call.
// RUN: counts() { grep -E '^(site|function (main|leaf|descend))' $1 | sed '/_Resume/d; s/ native=.*//'; }
// RUN: diff <(counts %t.on) <(counts %t.off)
// RUN: env TALLY_TIMING=off %t && %facts | FileCheck %s
//
// CHECK-DAG: function level calls=10001
// CHECK-DAG: function outer calls=1 {{.*}} file=nesting.cpp line=[[#@LINE+42]]
// CHECK-DAG: path main > leaf calls=2
// CHECK-DAG: path main > outer > leaf calls=1
// CHECK-DAG: path main > outer > nap > usleep calls=1
// CHECK-DAG: path main > outer > tight calls=100000
// CHECK-DAG: path main > outer > tight > leaf calls=200000
// CHECK-DAG: path main > step 0 > leaf calls=2
// CHECK-DAG: path main > step 1 > leaf calls=1
// CHECK-DAG: path main > fail > failing > __cxa_throw calls=1
// CHECK-DAG: path main > descend > level calls=10001

#include <tally/tally.h>
#include <unistd.h>

static volatile int Sink;
static volatile int Three = 3;

extern "C" {
[[gnu::noinline]] void leaf() { Sink = Sink + 1; }
void (*volatile Pointer)() = leaf;

[[gnu::noinline]] void fail() {
  TALLY_REGION("failing");
  throw 1;
}

/// Deeper than the stack of open regions.
[[gnu::noinline]] void descend(int Depth) {
  TALLY_REGION("level");
  if (Depth != 0)
    descend(Depth - 1);
  Sink = Depth;
}
}

int main() {
  leaf();
  try {
    fail();
  } catch (int) {
  }
  {
    TALLY_REGION("outer");
    leaf();
    for (int I = 0; I < 100000; ++I) {
      TALLY_BEGIN("tight");
      leaf();
      Pointer();
      TALLY_END("tight");
    }
    TALLY_REGION("nap");
    usleep(2000);
  }
  char Name[] = "step ?";
  for (int I = 0; I < Three; ++I) {
    Name[5] = static_cast<char>('0' + (I % 2));
    TALLY_REGION(Name);
    leaf();
  }
  descend(10000);
  leaf();
}
