// A killed process has its last sample, its history, and the path under which it grew. A thread
// that only waits gets none of the blame.
//
// RUN: %tally-cc -O2 %s -o %t -pthread && not --crash %t
// RUN: %memory 'pages["anonymous"] + pages["unsorted"] > 40 * MIB' 'allocator is None' \
// RUN:   'grown("load") > 25 * MIB' 'grown("idle") < 4 * MIB' '2 < len(first["timeline"]) <= 128' \
// RUN:   'first["timeline"][0]["rss_bytes"] < first["timeline"][-1]["rss_bytes"]' \
// RUN:   'first["timeline"][-1]["headroom_bytes"] > 0'
// RUN: %tally report --memory | FileCheck %s
//
// CHECK:      Allocator: unknown
// CHECK:      until RSS headroom
// CHECK:      RSS grew while this path ran
// CHECK-NEXT: MiB main > load

#include "Inputs/touch.h"

#include <pthread.h>
#include <signal.h>

KEPT static void *idle(void *Unused) {
  pause();
  return Unused;
}

KEPT static void load(void) { growSlowly(50); }

int main(void) {
  pthread_t Idler;
  pthread_create(&Idler, NULL, idle, NULL);
  load();
  usleep(300000);
  raise(SIGKILL);
}
