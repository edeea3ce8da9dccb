// A light site's counts stay exact while its table grows, its busiest target changes, and a signal
// handler calls through the same site.
//
// RUN: %tally-cxx %O --tally-light %s -o %t && %t > %t.expected
// RUN: %facts | sed -n 's/^site through -> _Z6targetILi\([0-9]*\).* calls=\([0-9]*\) .*/\1 \2/p' \
// RUN:   | sort -n | diff %t.expected -

#include <csignal>
#include <cstdio>
#include <sys/time.h>
#include <utility>

constexpr unsigned Count = 200;
unsigned long Calls[Count];
void (*volatile Targets[Count])();

template <int Index> void target() { __atomic_fetch_add(&Calls[Index], 1, __ATOMIC_RELAXED); }
template <int... Index> void listTargets(std::integer_sequence<int, Index...>) {
  ((Targets[Index] = target<Index>), ...);
}

extern "C" __attribute__((noinline)) void through(unsigned Index) { Targets[Index % Count](); }

void onTick(int) {
  static unsigned Next;
  through(Next += 7);
}

int main() {
  listTargets(std::make_integer_sequence<int, Count>());
  std::signal(SIGALRM, onTick);
  itimerval Often = {{0, 200}, {0, 200}};
  setitimer(ITIMER_REAL, &Often, nullptr);
  for (unsigned Known = 1; Known <= Count; ++Known)
    for (unsigned Turn = 0; Turn < 10000; ++Turn)
      through(Turn % 2 != 0 ? Known - 1 : Turn / 2 % Known);
  std::signal(SIGALRM, SIG_IGN);
  for (unsigned Index = 0; Index < Count; ++Index)
    std::printf("%u %lu\n", Index, Calls[Index]);
}
