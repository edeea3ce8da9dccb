// A Boost.Context fiber may throw, move between threads and be unwound; its counts stay exact.
//
// REQUIRES: boost
// DEFINE: %{check} = %facts --check 'self("usleep") >= 20e6' | FileCheck %s
// RUN: %tally-cxx %O %s -lboost_context -o %t && %t && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}
// CHECK-DAG: function thrower calls=20
// CHECK-DAG: function step calls=20000
// CHECK-DAG: function runOnce calls=20
// CHECK-DAG: site thrower -> usleep native calls=20

#include "../Inputs/subject.h"

#include <boost/context/fiber.hpp>
#include <pthread.h>

using boost::context::fiber;

KEPT void step() { WORK(); }
KEPT void thrower() {
  SLEEP_MS(1);
  throw 1;
}

static fiber body(fiber &&Back) {
  for (;;) {
    try {
      thrower();
    } catch (int) {
      REPEAT(1000) { step(); }
    }
    Back = std::move(Back).resume();
  }
}

KEPT void *runOnce(void *Argument) {
  auto &Moving = *static_cast<fiber *>(Argument);
  Moving = std::move(Moving).resume();
  return nullptr;
}

int main() {
  fiber Moving(body);
  REPEAT(10) {
    pthread_t Thread;
    pthread_create(&Thread, nullptr, runOnce, &Moving);
    pthread_join(Thread, nullptr);
    runOnce(&Moving);
  }
}
