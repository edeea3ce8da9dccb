// A million locks share the row of their first use and take no memory. A later lock at the address
// of one of them has a row of its own.
//
// RUN: %tally-cxx -O2 %s -o %t && env TALLY_LOCKS=1 %t
// RUN: %rows locks --check 'report["memory"]["tool"]["parts"]["locks_io_latency"] < 8000' | FileCheck %s

#include "../Inputs/subject.h"

#include <mutex>

KEPT void serve(std::mutex *Lock) {
  // CHECK: name=first used in serve (short_lived.cpp:[[#@LINE+1]]) kind=mutex new_locks=1000000 acquired=2000000
  std::lock_guard<std::mutex> Guard(*Lock);
  WORK();
}

KEPT void finish(std::mutex *Lock) {
  // CHECK: name=first used in finish (short_lived.cpp:[[#@LINE+1]]) kind=mutex new_locks=1 acquired=1
  std::lock_guard<std::mutex> Guard(*Lock);
  WORK();
}

int main() {
  REPEAT(1000001) {
    auto *Lock = new std::mutex;
    if (Round < 1000000)
      serve(Lock);
    finish(Lock);
    delete Lock;
  }
}
