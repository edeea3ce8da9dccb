// Light probes count every function, site, target and kind, on any number of threads.
//
// RUN: %tally-cxx %O --tally-light -pthread %s -o %t && %t
// RUN: %facts | FileCheck %s
// RUN: %tally-cxx %O --tally-light -shared -fPIC %s -o %t.so
// RUN: %tally inspect %t.so | FileCheck %s --check-prefix=INSPECT
//
// CHECK-DAG: function main calls=1 {{.*}} native=0
// CHECK-DAG: function work calls=301 child_calls=903000 native=0
// CHECK-DAG: function _ZL4leafv calls=602000 child_calls=0 native=0
// CHECK-DAG: function _ZL6seldomi calls=301000 child_calls=301000 native=0
// CHECK-DAG: function _ZN6Circle4drawEv calls=225750 child_calls=0 native=0
// CHECK-DAG: function getppid calls=1 child_calls=0 native=1
// CHECK-DAG: kinds direct=903001 virtual=301000 indirect=1 native=600 special=0
// CHECK-DAG: site main -> work direct calls=1 line
// CHECK-DAG: site main -> getppid indirect calls=1 line
// CHECK-DAG: site work -> _ZN6Circle4drawEv virtual calls=225750 line
// CHECK-DAG: site work -> _ZN6Square4drawEv virtual calls=75250 line
//
// A static function has two descriptors, but is listed once.
// INSPECT: seldom(int)
// INSPECT-NOT: seldom(int)

#include <pthread.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))

static thread_local volatile int Sink;

struct Shape {
  virtual void draw() = 0;
};
struct Square : Shape {
  void draw() override { Sink = 1; }
} TheSquare;
struct Circle : Shape {
  void draw() override { Sink = 2; }
} TheCircle;
Shape *volatile Shapes[] = {&TheSquare, &TheCircle, &TheCircle, &TheCircle};

static KEPT void leaf() { Sink = 3; }
static KEPT void seldom(int Turn) {
  if (Turn >= 0)
    leaf();
}

extern "C" KEPT void *work(void *) {
  for (volatile int Turn = 0; Turn < 1000; Turn = Turn + 1) {
    Shapes[Turn % 4]->draw();
    leaf();
    seldom(Turn);
  }
  return nullptr;
}

int main() {
  // More threads than keep a record of their own.
  for (volatile int Round = 0; Round < 30; Round = Round + 1) {
    pthread_t Threads[10];
    for (volatile int I = 0; I < 10; I = I + 1)
      pthread_create(&Threads[I], nullptr, work, nullptr);
    for (volatile int I = 0; I < 10; I = I + 1)
      pthread_join(Threads[I], nullptr);
  }
  work(nullptr);
  pid_t (*volatile Native)() = getppid;
  Native();
}
