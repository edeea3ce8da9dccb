// Prints the nanoseconds that one call takes in each of several settings. The callees are in
// callees.cpp, where the compiler cannot see them and their probes do all their checks.

#include "callees.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <x86intrin.h>

static long Calls;

template <typename Loop> [[gnu::noinline]] static double fastestNs(Loop Run) {
  double Fastest = 1e30;
  for (int Try = 0; Try < 7; ++Try) {
    auto Start = std::chrono::steady_clock::now();
    Run();
    std::chrono::duration<double, std::nano> Taken = std::chrono::steady_clock::now() - Start;
    Fastest = std::min(Fastest, Taken.count() / static_cast<double>(Calls));
  }
  return Fastest;
}

static double timeEmptyCall() {
  return fastestNs([] {
    for (long Left = Calls; Left > 0; --Left)
      doNothing();
  });
}

[[gnu::noinline, clang::minsize]] static void callFromSmallCode() {
  for (long Left = Calls; Left > 0; --Left)
    doNothing();
}

template <int Depth> [[gnu::noinline, clang::disable_tail_calls]] static double timeAtDepth() {
  if constexpr (Depth == 0)
    return timeEmptyCall();
  else
    return timeAtDepth<Depth - 1>();
}

static double timeOnTwoThreads() {
  double Theirs = 0;
  std::thread Other([&] { Theirs = timeEmptyCall(); });
  double Ours = timeEmptyCall();
  Other.join();
  return std::max(Ours, Theirs);
}

int main(int Count, char **Arguments) {
  Calls = Count > 1 ? std::atol(Arguments[1]) : 1'000'000;
  std::printf("empty %.3f\n", timeEmptyCall());
  std::printf("small %.3f\n", fastestNs(callFromSmallCode));
  std::printf("deep %.3f\n", timeAtDepth<50>());
  std::printf("threads %.3f\n", timeOnTwoThreads());
  std::printf("virtual %.3f\n", fastestNs([] {
                for (long Left = Calls; Left > 0; --Left)
                  Targets[Left % TargetCount]->act();
              }));
  std::printf("callback %.3f\n", fastestNs([] { callBack(doNothing, Calls); }));
  std::printf("clock %.3f\n", fastestNs([] {
                for (long Left = Calls; Left > 0; --Left)
                  asm volatile("" : : "r"(__rdtsc()));
              }));
}
