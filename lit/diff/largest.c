// The largest change comes first, even if its function is gone.

// RUN: mkdir %t.d && cd %t.d && %tally-cc -O1 -g %s -o app
// RUN: ./app && ./app patched
// RUN: %tally diff | FileCheck %s
// CHECK: Largest changes
// CHECK-NEXT: function
// CHECK-NEXT: -5,000,000 {{.*}} vanishes [gone]
// CHECK: Changed:
// CHECK: tally run --repeat

#define DEFINE(Name)                                                                               \
  __attribute__((noinline)) void Name(void) { __asm__ volatile(""); }
DEFINE(a)
DEFINE(b)
DEFINE(c)
DEFINE(d)
DEFINE(e)
DEFINE(f)

__attribute__((noinline)) void vanishes(void) {
  for (volatile int I = 0; I < 20; ++I) {
  }
}

int main(int Count, char **Arguments) {
  for (int I = 0; I < Count; ++I)
    a(), b(), c(), d(), e(), f();
  for (int I = 0; Count == 1 && I < 5000000; ++I)
    vanishes();
}
