// However many threads log, their rings stay bounded, and every event is
// either kept or counted. A ring that the file has no room for harms no count.
//
// RUN: %tally-cc -O1 -pthread %s -o %t && env TALLY_EVENTS=512 %t 300
// RUN: %facts --check 'len(report["events"]) + report["events_overwritten"] == 300 * 600' \
// RUN:   --check '64 * 512 <= len(report["events"]) <= 64 * 512 + 300 * 256'
// RUN: (ulimit -f 900; env TALLY_EVENTS=1M %t 0) 2>&1 | grep "no room for more events"
// RUN: %facts --check 'calls("after") == 1 and report["events"][-1]["text"] == "row 99999"'

#include "../Inputs/subject.h"

#include <pthread.h>
#include <stdlib.h>
#include <tally/tally.h>

KEPT void *logRows(void *Count) {
  REPEAT((long)Count) TALLY_LOG("row %ld", Round);
  return NULL;
}

KEPT void *after(void *Unused) { return usleep(1) == 0 ? Unused : NULL; }

int main(int Count, char **Arguments) {
  pthread_t Thread;
  int Threads = atoi(Arguments[1]);
  if (Threads == 0)
    logRows((void *)100000);
  REPEAT(Threads + 1) {
    pthread_create(&Thread, NULL, Round < Threads ? logRows : after, (void *)600);
    pthread_join(Thread, NULL);
  }
}
