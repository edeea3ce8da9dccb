// A name means every function that is called so, in any scope, and every region has a histogram.
// Histograms add up over threads and processes, and a recursion is one call.
//
// RUN: %tally-cxx %O %s -o %t && env 'TALLY_LATENCY=Server::handle,descend(int),usleep' %t
// RUN: %rows latencies --sort name --check 'row("usleep")["p50_ns"] >= 0.98e6' | FileCheck %s
// CHECK-DAG: name=app::Server::handle<> {{.*}} calls=3000
// CHECK-DAG: name=descend {{.*}} calls=3
// CHECK-DAG: name=step symbol=step region=True calls=3000
// CHECK-DAG: name=usleep {{.*}} calls=3
//
// RUN: env TALLY_LATENCY=1 %t && %rows latencies --check 'len(rows) == 1' | grep name=step
// RUN: %t && %rows latencies --check 'rows == []'
//
// A name that never ran, or has light probes, gets a message with the remedy.
// RUN: env TALLY_LATENCY=desend %t 2>&1 | FileCheck %s --check-prefix=WARNING
// RUN: env COLUMNS=300 %tally report | FileCheck %s --check-prefix=NEVER
// WARNING: tally: warning: TALLY_LATENCY names 'desend', but no call of it was timed
// WARNING-NOT: warning
// NEVER: TALLY_LATENCY names 'desend', which never ran or was inlined: did you mean 'descend'?
// RUN: %tally-cxx %O --tally-light %s -o %t.light && env TALLY_LATENCY=descend %t.light
// RUN: env COLUMNS=300 %tally report --latency | FileCheck %s --check-prefix=LIGHT
// LIGHT: 'descend', which ran but has light probes or none{{.*}} without --tally-light

#include "../Inputs/subject.h"

#include <sys/wait.h>
#include <tally/tally.h>
#include <thread>

namespace app {
struct Server {
  template <typename Request> __attribute__((noinline)) void handle(Request) {
    TALLY_REGION("step");
    WORK();
  }
};
} // namespace app

__attribute__((noinline)) void descend(int Depth) {
  if (Depth == 0)
    usleep(1000);
  else
    descend(Depth - 1);
  WORK();
}

KEPT void serve() {
  REPEAT(1000) app::Server().handle(Round);
  descend(5);
}

int main() {
  pid_t Child = fork();
  serve();
  if (Child == 0)
    return 0;
  std::thread(serve).join();
  wait(nullptr);
}
