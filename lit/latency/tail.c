// The few slow calls among many quick ones are kept, with the path that took their time: whether
// that has timers, or is so hot that only the watcher sees it. The function stays timed though it is
// short, and is reached by a tail call from a caller that is short too.
//
// RUN: %tally-cc %O %s -o %t && env TALLY_LATENCY=' handle, ' %t
// RUN: %rows latencies --check 'rows[0]["p999_ns"] < 1e6 and rows[0]["max_ns"] >= 80e6' \
// RUN:   --check 'sum(band["calls"] for band in rows[0]["histogram"] if band["max_ns"] >= 50e6) >= 3' \
// RUN:   --check 'sum(call["path"] == ["handle", "compact", "usleep"] for call in rows[0]["slowest"]) == 2' \
// RUN:   | FileCheck %s
// RUN: %facts --check 'not row("handle")["total_estimated"]' > /dev/null
// RUN: %tally report --latency | FileCheck %s --check-prefix=TEXT
// RUN: %tally report --latency --format csv | FileCheck %s --check-prefix=CSV
//
// CHECK: name=handle symbol=handle region=False calls=100000
// CHECK: slowest {{.*}} path=handle>look path_ns={{[0-9]+}} estimated=True
// TEXT: calls mean p50 p90 p99 p99.9 max function
// TEXT-NEXT: 100,000 {{.*}} handle
// TEXT: handle > compact > usleep
// CSV: name,symbol,region,calls,total_ns,p50_ns,p90_ns,p99_ns,p999_ns,max_ns,path

#include "../Inputs/subject.h"

#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t IsStalled;
__attribute__((no_instrument_function)) static void endStall(int Signal) { IsStalled = 0; }

KEPT void compact(void) { SLEEP_MS(40); }

KEPT void look(void) {
  while (IsStalled)
    WORK();
}

KEPT void handle(long Request) {
  if (Request == 70000) {
    IsStalled = 1;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 90000}}, 0);
  }
  look();
  if (Request % 50000 == 49999)
    compact();
  WORK();
}

KEPT void dispatch(long Request) { __attribute__((musttail)) return handle(Request); }

int main(void) {
  signal(SIGALRM, endStall);
  REPEAT(100000) dispatch(Round);
}
