// Each finding is made for the program that meets its rule, and none for a healthy one.
//
// RUN: %tally-cxx -std=c++17 -O1 -g -pthread %s -o %t
// DEFINE: %{rules} = %facts --check '{one["rule"] for one in report["findings"]}
// RUN: env TALLY_HEAP=1 TALLY_LOCKS=1 %t healthy && %{rules} == set()'
//
// RUN: %t nap && %{rules} == {"mostly_waiting"}'
// RUN: %tally report | FileCheck %s --check-prefix=NAP
// NAP: The program mostly waits: {{.*}} in usleep under nap
//
// RUN: %t spin && %tally report | FileCheck %s --check-prefix=SPIN
//
// RUN: env TALLY_HEAP=1 %t leak && %{rules} == {"heap_holder"}'
// RUN: %tally report | FileCheck %s --check-prefix=LEAK
// LEAK: One path holds 4.00 MiB, {{.*}} main > leak (--memory).
//
// RUN: %t draw && %tally report | FileCheck %s --check-prefix=DRAW
// DRAW: The virtual call in draw at findings.cpp:{{[0-9]+}} has one target, Dot::paint, in 1,000,000 calls
//
// RUN: env TALLY_LOCKS=1 %t contend && %tally report | FileCheck %s --check-prefix=LOCK
// LOCK: The lock Door is contended: {{.*}} while contend held it

#include "../Inputs/burn.h"

#include <cstdlib>
#include <pthread.h>
#include <string_view>
#include <unistd.h>

struct Shape {
  virtual void paint() const = 0;
};
struct Dot : Shape {
  void paint() const override { WORK(); }
};

pthread_mutex_t Door = PTHREAD_MUTEX_INITIALIZER;
void *volatile Block;

KEPT void nap() {
  usleep(400000);
  WORK();
}

KEPT void spin() {
  // clang-format off
  FOR_CPU_MS(330)
    // SPIN: One line takes {{[0-9]+}}% of the CPU time: findings.cpp:[[@LINE+1]] in spin
    for (unsigned I = 0; I < 1000000; ++I) Sink = Sink + I;
  // clang-format on
}

KEPT void leak() {
  REPEAT(4) { Block = malloc(1 << 20); }
}

KEPT void draw(const Shape *volatile Item) {
  REPEAT(1000000) { Item->paint(); }
}

KEPT void *knock(void *Unused) {
  pthread_mutex_lock(&Door);
  pthread_mutex_unlock(&Door);
  return Unused;
}

KEPT void contend() {
  pthread_t Other;
  pthread_mutex_lock(&Door);
  pthread_create(&Other, nullptr, knock, nullptr);
  SLEEP_MS(300);
  pthread_mutex_unlock(&Door);
  pthread_join(Other, nullptr);
}

int main(int Count, char **Arguments) {
  std::string_view Mode = Arguments[Count - 1];
  Dot Only;
  free(Block = malloc(8 << 20));
  knock(nullptr);
  if (Mode == "nap")
    nap();
  if (Mode == "spin")
    spin();
  if (Mode == "leak")
    leak();
  if (Mode == "draw")
    draw(&Only);
  if (Mode == "contend")
    contend();
}
