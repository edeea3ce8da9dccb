// The instance of a template that holds a lambda is shown and filtered by that lambda's function
// and line, in a forked child and under link-time optimisation too.
//
// DEFINE: %{check} = env COLUMNS=200 %tally report --sort calls | FileCheck %s
// RUN: %tally-cxx %O %s -o %t && %t && %{check}
// RUN: %tally-cxx %O --tally-light %s -o %t && %t && %{check}
// RUN: %if lld-plugins %{ %tally-cxx -O2 -flto=thin %s -o %t && %t && %{check} %}
// CHECK-DAG: {{ }}3 {{.*}} apply<> {Box::open::{lambda:100}}
// CHECK-DAG: {{ }}2 {{.*}} apply<> {main::{lambda:200}}
// CHECK-DAG: {{ }}1 {{.*}} apply<> {main::{lambda:201}}
// RUN: %facts --check 'any(f["name"] == "void apply<main::{lambda:201}>(main::{lambda:201})" \
// RUN:   for f in report["functions"])'
//
// RUN: for name in 'apply<> {main::{lambda:200}}' 'apply<main::{lambda:200}>'; do \
// RUN:   %tally-cxx %O --tally-exclude="$name" %s -o %t && \
// RUN:   %tally inspect %t | FileCheck %s --check-prefix=FILTERED || exit 1; done
// FILTERED-NOT: filtered out
// FILTERED:     filtered out {{.*}} void apply<main::{lambda:200}>(
// FILTERED-NOT: filtered out

#include "../Inputs/subject.h"

#include <sys/wait.h>

template <typename Action> __attribute__((noinline)) void apply(Action Act) { Act(1), WORK(); }

struct Box {
  void open(long /*unused*/) const {
#line 100
    REPEAT(3) apply([](int) { WORK(); });
  }
};

int main() {
  Box().open(0);
#line 200
  REPEAT(2) apply([](auto) { WORK(); });
  apply([](int) { fork() == 0 ? WORK() : wait(nullptr); });
}
