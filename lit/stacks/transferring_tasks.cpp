// Coroutines that hand over to one another are siblings, so each has only its own time.
//
// DEFINE: %{check} = %facts --check 'total("parse.resume") >= 30e6 and total("store.resume") >= 10e6' \
// DEFINE:   --check 'sum(total(Task + ".resume") for Task in ("parse", "store", "serve")) <= total("run")' \
// DEFINE:   | FileCheck %s
// RUN: %run-cxx %O -std=c++20 %s && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}
// CHECK-DAG: function serve.resume calls=21
// CHECK-DAG: site serve.resume -> parse.resume {{.*}}calls=10
// CHECK-DAG: site store.resume -> serve.resume {{.*}}calls=10

#include "../Inputs/subject.h"

#include <coroutine>

struct Task {
  struct promise_type {
    struct Last : std::suspend_always {
      static std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> Ended) noexcept {
        return Ended.promise().Next;
      }
    };
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    static std::suspend_always initial_suspend() { return {}; }
    static Last final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
    std::coroutine_handle<> Next = std::noop_coroutine();
  };
  ~Task() { Handle.destroy(); }
  static bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> Waiting) const {
    Handle.promise().Next = Waiting;
    return Handle;
  }
  void await_resume() const {}
  std::coroutine_handle<promise_type> Handle;
};

KEPT Task parse() {
  SLEEP_MS(3);
  co_return;
}
KEPT Task store() {
  SLEEP_MS(1);
  co_return;
}
KEPT Task serve() {
  REPEAT(10) {
    co_await parse();
    co_await store();
  }
}

KEPT void run() {
  Task All = serve();
  All.Handle.resume();
}

int main() { run(); }
