// A function may be hot long before it first leaves a region open. The caller's time and calls are
// inside the region from that return on.
//
// RUN: %tally-cc %O %s -o %t && %t
// RUN: %facts --check 'all(total("main > " + r) >= 36e6 \
// RUN:   for r in ("first", "usual", "found", "deep", "tail"))' \
// RUN:   --check 'total("toggle") + total("compare") + total("pass") < total("main") - 180e6' \
// RUN:   --check 'not report["region_faults"]' | FileCheck %s
//
// CHECK-DAG: path main > leaf calls=5000
// CHECK-DAG: path main > first > leaf calls=1
// CHECK-DAG: path main > usual > leaf calls=1
// CHECK-DAG: path main > found > leaf calls=1
// CHECK-DAG: path main > deep > leaf calls=1
// CHECK-DAG: path main > toggle > usual calls=1000

#include "../Inputs/subject.h"

#include <stdlib.h>
#include <tally/tally.h>
#include <time.h>

enum { Rounds = 1001 };

KEPT void leaf(void) { WORK(); }

static KEPT void toggle(const char *Name, int Begins, int Ends) {
  if (Begins)
    TALLY_BEGIN(Name);
  if (Ends)
    TALLY_END(Name);
}

KEPT void begin(const char *Name) { TALLY_BEGIN(Name); }
KEPT void pass(int Begins) {
  if (Begins)
    begin("deep");
  WORK();
}

KEPT void jump(int Begins) {
  if (Begins)
    TALLY_BEGIN("tail");
  leaf();
}

KEPT int compare(const void *Key, const void *Other) {
  if (*(const long *)Key == Rounds - 1)
    TALLY_BEGIN("found");
  return 0;
}

void *(*volatile Search)(const void *, const void *, size_t, size_t,
                         int (*)(const void *, const void *)) = bsearch;

// The pass does not see this call, so no hook notices what has happened meanwhile.
static inline __attribute__((always_inline)) void sleepUnseen(void) {
  static const struct timespec Pause = {0, 40000000};
#ifdef __aarch64__
  __asm__ volatile("mov x0, %0; mov x1, 0; mov x8, 101; svc 0" ::"r"(&Pause) : "x0", "x1", "x8");
#else
  long Number = 35;
  __asm__ volatile("syscall" : "+a"(Number) : "D"(&Pause), "S"(0L) : "rcx", "r11");
#endif
}

int main(void) {
  static const char *const Names[] = {"first", "usual", "found", "deep", "tail"};
  for (int Way = 0; Way < 5; ++Way) {
    REPEAT(Rounds) {
      int IsLast = Round == Rounds - 1;
      if (Way == 4)
        jump(IsLast);
      else if (Way == 3)
        pass(IsLast);
      else if (Way == 2)
        Sink = Search(&Round, &Round, 1, sizeof(Round), compare) != 0;
      else
        toggle(Names[Way], Way == 1 || IsLast, Way == 1 && !IsLast);
      if (IsLast)
        sleepUnseen();
      leaf();
    }
    TALLY_END(Names[Way]);
  }
}
