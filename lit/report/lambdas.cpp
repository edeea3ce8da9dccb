// Lambdas are shown and filtered by their function and line, and `tally diff` follows them when
// another is added in front.
//
// RUN: %tally-cxx %s -o %t && env TALLY_OUTPUT=%t.old TALLY_PRINT=timers %t 2>&1 \
// RUN:   | grep -F 'main::{lambda:100}'
// RUN: env COLUMNS=200 %tally report --sort calls %t.old | FileCheck %s
// CHECK: {{ }}30 {{.*}} main::{lambda:102}
// CHECK: {{ }}20 {{.*}} main::{lambda:101}
// CHECK: {{ }}10 {{.*}} main::{lambda:100}
//
// RUN: %tally-cxx -DNEW --tally-exclude='main::{lambda:500}' %s -o %t.less
// RUN: %tally inspect %t.less | FileCheck %s --check-prefix=FILTERED
// FILTERED:     why it has no probes
// FILTERED-NEXT: filtered out {{.*}} auto main::{lambda:500}::operator()<double>(double) const
// FILTERED-NOT: filtered out
//
// RUN: %tally-cxx -DNEW %s -o %t && env TALLY_OUTPUT=%t.new %t
// RUN: %tally diff --format json %t.old %t.new | %python -c 'import json, sys; \
// RUN:   print(*sorted(f["calls"]["new"] - f["calls"]["old"] \
// RUN:                 for f in json.load(sys.stdin)["functions"]))' | grep -xE '(0 )*7'

int main() {
  int Sum = 0;
  // clang-format off
#ifdef NEW
#line 490
  auto Added = [&](int Step) { Sum += Step; };
  for (int I = 0; I < 7; ++I) Added(1);
#line 497
#else
#line 99
#endif
  auto Generic = [&](auto Step) { Sum += Step; };
  auto First = [&](int Step) { Sum += Step; };
  auto Second = [&](int Step) { Sum += Step; };
  for (int I = 0; I < 10; ++I) Generic(1.0), First(1), First(1), Second(1), Second(1), Second(1);
  // clang-format on
}
