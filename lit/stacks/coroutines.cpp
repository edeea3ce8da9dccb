// Symmetric transfer keeps the stack flat, and a suspended coroutine gets no time, even if it goes
// on in another thread.
//
// RUN: ulimit -s 1024 && %run-cxx %O -std=c++20 %s
// RUN: %facts --check 'total("player.resume") + 30e6 <= total("main")' | FileCheck %s
// CHECK-DAG: function step calls=200000
// CHECK-DAG: path elsewhere > {{.*}}player.resume > moved calls=1

#include "../Inputs/subject.h"

#include <coroutine>
#include <pthread.h>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};

struct TransferTo : std::suspend_always {
  std::coroutine_handle<> Next;
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*unused*/) const { return Next; }
};

static Task Players[2];

KEPT void step() { WORK(); }
KEPT void moved() { WORK(); }

KEPT Task player(int Other) {
  REPEAT(100000) {
    step();
    co_await TransferTo{{}, Players[Other].Handle};
  }
  co_await std::suspend_always();
  moved();
}

KEPT void *elsewhere(void * /*unused*/) {
  Players[0].Handle.resume();
  return nullptr;
}

int main() {
  Players[0] = player(1);
  Players[1] = player(0);
  Players[0].Handle.resume();
  SLEEP_MS(30);
  pthread_t Thread;
  pthread_create(&Thread, nullptr, elsewhere, nullptr);
  pthread_join(Thread, nullptr);
  for (Task &Player : Players)
    Player.Handle.destroy();
}
