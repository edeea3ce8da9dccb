// Two locks in one function are two sites on the user's lines, and the wait is at the right one.
//
// RUN: %tally-cxx -O2 -pthread %s -o %t && %t
// RUN: %tally report --sites --sort total --filter mutex_lock | FileCheck %s
// RUN: %facts --check '[one["total_ns"] > 50e6 for one in sorted(report["sites"], \
// RUN:   key=lambda one: one["line"]) if one["callee"] == "pthread_mutex_lock" \
// RUN:   and "victim" in one["caller"]] == [False, True]'

#include <mutex>
#include <thread>
#include <unistd.h>

std::mutex Free, Held;

__attribute__((noinline)) void victim() {
  {
    std::lock_guard<std::mutex> Guard(Free);
  }
  // CHECK:      calls share total total cpu kind caller callee where
  // CHECK-NEXT: 1 {{.*}} victim pthread_mutex_lock sites.cpp:[[#@LINE+2]]
  {
    std::lock_guard<std::mutex> Guard(Held);
  }
}

int main() {
  Held.lock();
  std::thread Other(victim);
  usleep(300000);
  Held.unlock();
  Other.join();
}
