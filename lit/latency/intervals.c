// Latencies, locks and I/O survive a kill, and work with --from and --to. An interval has its own
// slowest call, though all of the run's slowest came before it.
//
// RUN: %tally-cc %s -o %t && not --crash env TALLY_LATENCY=handle TALLY_LOCKS=1 TALLY_IO=1 %t
// RUN: %rows latencies --check 'rows[0]["calls"] == 12 + 3 + 5' \
// RUN:   --check 'report["locks"][0]["acquired"] == report["io"][0]["calls"] == 20' > /dev/null
// RUN: %rows latencies --from warm --to done --check 'rows[0]["calls"] == 3' \
// RUN:   --check 'rows[0]["slowest"][0]["ns"] == rows[0]["max_ns"] >= 2e6' \
// RUN:   --check 'all("warmUp" not in call["path"] for call in rows[0]["slowest"])' \
// RUN:   --check 'report["locks"][0]["acquired"] == report["io"][0]["calls"] == 3' > /dev/null
// RUN: %rows latencies --from done --check 'rows[0]["calls"] == report["io"][0]["calls"] == 5' > /dev/null

#include "../Inputs/subject.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <tally/tally.h>

pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
int Log;

KEPT void warmUp(void) { SLEEP_MS(12); }
KEPT void work(void) { SLEEP_MS(2); }

KEPT void handle(void (*Step)(void)) {
  pthread_mutex_lock(&Lock);
  Sink = write(Log, "x", 1);
  pthread_mutex_unlock(&Lock);
  Step();
}

int main(void) {
  Log = open("/dev/null", O_WRONLY);
  REPEAT(12) handle(warmUp);
  tally_snapshot("warm");
  SLEEP_MS(11);
  REPEAT(3) handle(work);
  tally_snapshot("done");
  REPEAT(5) handle(work);
  raise(SIGKILL);
}
