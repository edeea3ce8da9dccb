// An interval has exactly the calls, allocations and events between its snapshots, and the time of
// the calls that were open across them.
//
// RUN: %tally-cc %O %s -o %t -pthread && env TALLY_HEAP=1 TALLY_METRICS=cs %t
// RUN: %facts --check 'calls("step") == 1111000' | FileCheck %s --check-prefix=WHOLE
// WHOLE-COUNT-2: process ended=exit
// WHOLE-NOT: process
//
// RUN: %facts --to warm --check 'calls("step") == 1000' --check 'len(report["processes"]) == 1' \
// RUN:   --check 'not report["partial"]' | not grep -E 'late|grab'
// RUN: %facts --from warm --to 'round#1' --check 'calls("step") == 10000' \
// RUN:   --check 'row("grab")["alloc_bytes"] == 100' \
// RUN:   --check '[e["text"] for e in report["events"]] == ["round 0"]' \
// RUN:   --check 'total("sleeper > pause") >= 20e6' --check 'total("main") >= 20e6' \
// RUN:   --check 'row("main")["metrics"]["context-switches"]["total"] >= 1' \
// RUN:   --check 'row("main")["metrics"]["context-switches"]["total_complete"]' \
// RUN:   --check 'report["processes"][0]["interval"]["from"] == "warm"' \
// RUN:   --check 'report["processes"][0]["wall_ns"] >= 40e6' \
// RUN:   --check 'total("main") == report["threads"][0]["wall_ns"]' \
// RUN:   | FileCheck %s --implicit-check-not=early
// CHECK-DAG: function main calls=0
// CHECK-DAG: site run -> step indirect calls=10000
//
// The child has no snapshot, but all its life is after this one.
// RUN: %facts --from round --check 'calls("step") == 1000000' --check 'not report["partial"]'
// RUN: %tally merge -o %t.all.tally && %facts %t.all.tally --from warm --to round \
// RUN:   --check 'calls("step") == 110000'
// RUN: %tally export --format folded --weight calls --from 'round#1' --to 'round#2' -o - \
// RUN:   | grep 'step 100000$'
// RUN: %tally report --from warm --to round | grep "from the snapshot 'warm' to the snapshot 'round'"
//
// The extremes of a value are those of the interval, with other snapshots in it or not.
// RUN: %tally report --values --format csv --from warm --to 'round#1' | grep -w '2,0,-10,10,0,10'
// RUN: %tally report --values --format csv --from warm --to 'round#2' | grep ',4,0,-10,10,0,7.1'
// RUN: %tally report --values --format csv --from 'round#1' | grep -w '2,0,-1,1,0,1'
//
// RUN: %tally snapshot --list | FileCheck %s --check-prefix=LIST
// LIST: {{^ *}}at processes snapshot{{$}}
// LIST-NEXT: 1 warm
// LIST-NEXT: 1 round#1
// LIST-NEXT: 1 round#2
// RUN: not %tally report --from wram 2>&1 | grep "did you mean 'warm'"
// RUN: not %tally report --from round --to warm 2>&1 | grep "'round' is not earlier than 'warm'"
// RUN: not %tally snapshot 2>&1 | grep 'the run has ended'
// RUN: %facts $TALLY_OUTPUT/* --check 'calls("step") == 1111000 and not report["partial"]'
//
// A file that is cut short keeps its whole snapshots.
// RUN: truncate -s -1 $TALLY_OUTPUT/*.snapshots && %facts --to round --check 'calls("step") == 11000'

#include "../Inputs/subject.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <tally/tally.h>

void *volatile Block;
static volatile int IsAsleep;

KEPT void step(void) { WORK(); }
void (*volatile Step)(void) = step;
KEPT void run(long Count) { REPEAT(Count) Step(); }
KEPT void early(void) { WORK(); }
KEPT void late(void) { WORK(); }
KEPT void grab(void) { Block = malloc(100); }

KEPT void swing(int Size) {
  TALLY_VALUE("swing", -Size);
  TALLY_VALUE("swing", Size);
}

KEPT void *sleeper(void *Unused) {
  for (IsAsleep = 1;;)
    pause();
}

int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, 0, sleeper, 0);
  while (!IsAsleep)
    SLEEP_MS(1);
  early();
  swing(100);
  run(1000);
  TALLY_LOG("warming");
  tally_snapshot("warm");
  for (int I = 0; I < 2; ++I) {
    TALLY_LOG("round %d", I);
    run(I == 0 ? 10000 : 100000);
    grab();
    swing(I == 0 ? 10 : 1);
    SLEEP_MS(40);
    tally_snapshot("round");
  }
  late();
  if (fork() == 0)
    run(1000000);
  else
    wait(0);
}
