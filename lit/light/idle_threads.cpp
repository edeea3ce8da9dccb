// A thread that runs few of many functions takes no room for the others. One that goes on running
// them moves to an area, and both counts add up, also in a forked child.
//
// RUN: %tally-cxx %O --tally-light -pthread %s -o %t && %t
// RUN: %facts --check 'calls("_Z4wideILi199EEvv") == 1 + 64 + 50000' \
// RUN:   --check 'calls("leaf") == 20 * (200 + 64 + 50000) + 2 * 3' \
// RUN:   --check 'report["memory"]["tool"]["parts"]["site_slots"] < 2e6 and not report["partial"]'

#include "../Inputs/subject.h"

#include <array>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#define FIVE_TIMES(Statement) Statement Statement Statement Statement Statement

KEPT void leaf() { Sink = 0; }
void (*volatile Pointer)() = leaf;

// These take 80 kB of counters.
template <int Index> __attribute__((noinline)) void wide() {
  FIVE_TIMES(Pointer(); leaf(); Pointer(); leaf();)
  Sink = Index;
}
template <int... Index> constexpr auto listWide(std::integer_sequence<int, Index...> /*unused*/) {
  return std::array{wide<Index>...};
}

KEPT void split() {
  if (fork() != 0)
    wait(nullptr);
}

void *runOnce(void * /*unused*/) {
  wide<199>();
  return nullptr;
}

void *runLong(void * /*unused*/) {
  for (volatile int Round = 0; Round < 50000; Round = Round + 1)
    wide<199>();
  return nullptr;
}

void *runAcrossFork(void * /*unused*/) {
  split();
  for (volatile int Round = 0; Round < 3; Round = Round + 1)
    leaf();
  return nullptr;
}

void runOnThread(void *(*Work)(void *)) {
  pthread_t Thread;
  pthread_create(&Thread, nullptr, Work, nullptr);
  pthread_join(Thread, nullptr);
}

int main() {
  static constexpr auto All = listWide(std::make_integer_sequence<int, 200>());
  for (auto *One : All)
    One();
  for (int Started = 0; Started < 64; ++Started)
    runOnThread(runOnce);
  runOnThread(runLong);
  runOnThread(runAcrossFork);
}
