// A thread takes ever longer areas of counters as more functions run. Calls that are open go on
// counting in an old one, also in a forked child.
//
// RUN: %tally-cxx %O --tally-light -pthread %s -o %t && %t
// RUN: %facts --check 'all(calls("_Z4wideILi%%dEEvv" %% n) == 5 for n in range(200))' | FileCheck %s
//
// CHECK-DAG: site runAll -> early direct calls=1000 line
// CHECK-DAG: site early -> leaf indirect calls=1000 line
// CHECK-DAG: function leaf calls=21000
//
// Where the file has no room for a longer area, the functions that fit the old one stay exact.
// RUN: (ulimit -f 96 && env TALLY_OUTPUT=%t.full %t alone) 2>&1 | FileCheck %s --check-prefix=WARNED
// RUN: %facts %t.full | FileCheck %s --check-prefix=FULL
//
// WARNED: tally: warning: cannot add to the profile
// FULL-DAG: site runAll -> early direct calls=200 line
// FULL-DAG: site early -> leaf indirect calls=200 line

#include "../Inputs/subject.h"

#include <array>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#define FIVE_TIMES(Statement) Statement Statement Statement Statement Statement

KEPT void leaf() { Sink = 0; }
void (*volatile Pointer)() = leaf;
KEPT void early() { Pointer(); }

template <int Index> void wide() {
  FIVE_TIMES(Pointer(); leaf(); Pointer(); leaf();)
  Sink = Index;
}
template <int... Index> constexpr auto listWide(std::integer_sequence<int, Index...> /*unused*/) {
  return std::array{wide<Index>...};
}

KEPT void *runAll(void * /*unused*/) {
  static constexpr auto All = listWide(std::make_integer_sequence<int, 200>());
#pragma nounroll
  for (auto *One : All) {
    One();
    early();
  }
  return nullptr;
}

int main(int Count, char ** /*unused*/) {
  runAll(nullptr);
  if (Count > 1)
    return 0;
  pthread_t Threads[3];
  for (pthread_t &Thread : Threads)
    pthread_create(&Thread, nullptr, runAll, nullptr);
  for (pthread_t Thread : Threads)
    pthread_join(Thread, nullptr);
  if (fork() == 0)
    runAll(nullptr);
  wait(nullptr);
}
