// TALLY_TRACE=1 records each timed call's entry and exit, however the call ends, and the Perfetto
// export nests them even when the ring has wrapped and calls are still open.
//
// RUN: %tally-cxx %O %s -o %t && env TALLY_TRACE=1 %t
// RUN: %tally report --format json | %python %S/Inputs/events.py | grep -v ' _' | FileCheck %s
// CHECK: 0 entry main
// CHECK-NEXT: 1 entry outer
// CHECK-NEXT: 2 begin mark
// CHECK-NEXT: 3 entry inner
// CHECK-NEXT: 4 entry usleep
// CHECK-NEXT: 4 exit usleep
// CHECK-NEXT: 4 log line
// CHECK-NEXT: 3 exit inner
// CHECK-NEXT: 2 end mark
// CHECK-NEXT: 1 exit outer
// CHECK-NEXT: 1 entry recurse
// CHECK-NEXT: 2 entry recurse
// CHECK-NEXT: 3 entry recurse
// CHECK-NEXT: 3 exit recurse
// CHECK-NEXT: 2 exit recurse
// CHECK-NEXT: 1 exit recurse
// CHECK-NEXT: 1 entry passOn
// CHECK-NEXT: 2 entry fail
// CHECK-NEXT: 2 exit fail
// CHECK-NEXT: 1 exit passOn
// CHECK-NEXT: 1 entry jump
// CHECK-NEXT: 2 entry leaf
// CHECK-NEXT: 2 exit leaf
// CHECK-NEXT: 1 exit jump
// CHECK-NEXT: 1 entry region
// CHECK-NEXT: 2 entry leaf
// CHECK-NEXT: 2 exit leaf
// CHECK-NEXT: 1 exit region
// CHECK-NEXT: 0 exit main
// CHECK-NEXT: overwritten 0
//
// DEFINE: %{timeline} = %tally export --format perfetto -o - | %python %S/Inputs/timeline.py
// RUN: %{timeline} | FileCheck %s --check-prefix=WHOLE
// WHOLE: {{^}}main > outer > mark > inner > usleep{{$}}
// WHOLE-NEXT: {{^}}main > outer > mark > inner > line{{$}}
// WHOLE: {{^}}main > recurse > recurse > recurse{{$}}
//
// RUN: not --crash env TALLY_TRACE=1 TALLY_TIMING=exact TALLY_EVENTS=16 %t killed
// RUN: %{timeline} | FileCheck %s --check-prefix=CUT
// CUT: {{^}}round 7 lacks beginning
// CUT-NEXT: {{^}}round 7 > many lacks beginning
// CUT: {{^}}round 7 > many > leaf{{$}}
// CUT: {{^}}raise lacks end

#include "../Inputs/subject.h"

#include <csignal>
#include <tally/tally.h>

KEPT void leaf() { WORK(); }
KEPT void inner() {
  SLEEP_MS(1);
  TALLY_LOG("line");
}
KEPT void outer() {
  TALLY_MARK("mark");
  inner();
}
KEPT void recurse(int Depth) {
  if (Depth != 0)
    recurse(Depth - 1);
  WORK();
}
KEPT void fail() {
  if (Sink != 0)
    throw 1;
}
KEPT void passOn() { fail(), WORK(); }
KEPT void jump() { [[clang::musttail]] return leaf(); }
KEPT void many() { REPEAT(100) leaf(), WORK(); }

int main(int Count, char **Arguments) {
  outer();
  recurse(2);
  try {
    passOn();
  } catch (int) {
    WORK();
  }
  jump();
  {
    TALLY_REGION("region");
    leaf();
  }
  if (Count > 1) {
    {
      TALLY_MARK("round %d", 7);
      many();
    }
    raise(SIGKILL);
  }
}
