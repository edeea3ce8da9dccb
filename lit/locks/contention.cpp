// Of two locks, the contended one is found, with who waited and who held it meanwhile. The C++
// library's own functions, and helpers that only take a lock, are not mistaken for the holder.
//
// RUN: %tally-cxx -std=c++17 %O %s -o %t && env TALLY_LOCKS=1 %t
// RUN: %rows locks --check 'row("Busy")["wait_ns"] >= 3 * 10e6' \
// RUN:   --check 'abs(sum(one["ns"] for one in row("Busy")["holders"]) / row("Busy")["wait_ns"] - 1) < 0.1' \
// RUN:   | FileCheck %s
// RUN: %tally report --locks | FileCheck %s --check-prefix=TEXT
// RUN: %tally report --locks --format csv | FileCheck %s --check-prefix=CSV
//
// CHECK: name=Busy kind=mutex new_locks=1 acquired=6 contended=3 timed_out=0
// CHECK-NEXT: holders symbol=hold {{.*}} acquired=3
// CHECK-NEXT: waiters symbol=suffer {{.*}} path=main>suffer {{.*}} contended=3
// CHECK-DAG: name=Calm kind=mutex new_locks=1 acquired=3 contended=0 timed_out=0 wait_ns=0
// CHECK-DAG: name=Turn kind=mutex
// TEXT: blocked others acquired threads held by
// TEXT-NEXT: 3 1 {{.*}}hold contention.cpp:
// CSV: name,kind,new_locks,acquired,contended,timed_out,wait_ns,longest_wait_ns,top_holder,top_waiter
// CSV-NEXT: Busy,mutex,1,6,3,0,{{[0-9]+,[0-9]+}},hold,suffer
//
// Without the variable nothing is recorded, and the view says how to ask for it.
// RUN: %t && %tally report --locks | FileCheck %s --check-prefix=OFF
// OFF: Run the program with TALLY_LOCKS=1

#include "../Inputs/subject.h"

#include <atomic>
#include <mutex>
#include <thread>

std::mutex Busy, Calm, Turn;
std::atomic<int> Held, Suffered;

KEPT void takeBusy() { Busy.lock(), WORK(); }

KEPT void hold() {
  takeBusy();
  ++Held;
  // glibc marks a mutex that has a waiter.
  while (__atomic_load_n(&Busy.native_handle()->__data.__lock, __ATOMIC_RELAXED) != 2)
    SLEEP_MS(1);
  SLEEP_MS(10);
  Busy.unlock();
  WORK();
}

KEPT void suffer() {
  {
    std::lock_guard<std::mutex> Guard(Calm);
  }
  {
    std::unique_lock<std::mutex> Guard(Busy);
  }
  ++Suffered;
}

int main() {
  {
    std::scoped_lock Guard(Turn);
  }
  std::thread Holder([] {
    REPEAT(3) {
      while (Suffered != Round)
        SLEEP_MS(1);
      hold();
    }
  });
  REPEAT(3) {
    while (Held != Round + 1)
      SLEEP_MS(1);
    suffer();
  }
  Holder.join();
}
