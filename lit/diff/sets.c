// Sets of runs: what varies from run to run is noise, and what differs between the sets is a change.

// RUN: mkdir %t.d && cd %t.d && %tally-cc -O1 -g %s -o app
// RUN: env TALLY_OUTPUT=old %tally run --repeat 6 -- ./app 1000 2>&1 | FileCheck %s --check-prefix=MADE
// MADE-COUNT-1: run 6 of 6
// MADE: steady
// RUN: env TALLY_OUTPUT=same %tally run --repeat=6 -- ./app 1000 2>/dev/null
// RUN: env TALLY_OUTPUT=new %tally run --repeat 6 -- ./app 1001 200000 2>/dev/null

// The time to start a process really does change on a shared machine, so only what the program
// itself varies is compared: the calls of jittery, and the length of the sleep.
// RUN: %tally diff --filter steady --filter jittery --filter usleep old same | FileCheck %s --check-prefix=SAME
// SAME: Old: ./app 1000 (6 runs)
// SAME: No function changed.

// RUN: env COLUMNS=200 %tally diff old new | FileCheck %s --implicit-check-not=jittery
// CHECK: Changed:
// CHECK-DAG: +{{[0-9]+}} ms {{.*}} +/-{{.*}} usleep
// CHECK-DAG: 1,001 +1 (+0.1%) steady

// RUN: %tally diff --format json --filter jittery old new | %python -m json.tool --compact | FileCheck %s --check-prefix=JSON
// JSON: "runs":{"old":6,"new":6}
// JSON-SAME: "status":"same","symbol":"jittery",{{.*}}"calls":{"old":{{[0-9]+}},"new":{{[0-9]+}},"noise":{{[1-9][0-9]*}},"changed":false}

// Noise passes any threshold.
// RUN: %tally diff --threshold 0 old same && %tally diff --threshold 0 same old
// RUN: not %tally diff --threshold 0 --filter steady old new

// One folder: its last two sets. Runs that are named by hand make a set too, and may take turns.
// RUN: not %tally diff old 2>&1 | grep "holds one set of 6 runs"
// RUN: env TALLY_RUN='a#1' ./app 5 && env TALLY_RUN='b#1' ./app 7 && env TALLY_RUN='a#2' ./app 5 && env TALLY_RUN='b#2' ./app 7
// RUN: %tally diff | FileCheck %s --check-prefix=NAMED
// NAMED: Old: ./app 5 (2 runs)
// NAMED: New: ./app 7 (2 runs)

// A count that moves by a few within a set has not changed by that little, though most runs agree.
// RUN: n=0; for calls in 1000 1000 1000 998 1006; do TALLY_RUN=c#$((++n)) ./app $calls; done
// RUN: n=0; for calls in 1002 1002 1002 1002 1004; do TALLY_RUN=d#$((++n)) ./app $calls; done
// RUN: %tally diff --threshold 0 --filter steady

// Every run is rid of the tools that a script used, not only the last.
// RUN: env TALLY_OUTPUT=script %tally run --repeat 2 -- sh -c 'ls; ./app 1; ls' > /dev/null 2>&1
// RUN: ls script/*.tally | count 2

// A run that fails ends the set.
// RUN: not env TALLY_OUTPUT=failed %tally run --repeat 3 -- ./app 2>&1 | grep 'run 1 of 3 failed'
// RUN: ls failed/*.tally | count 1
// RUN: not %tally run --repeat 0 -- ./app 2>&1 | grep "repeat cannot be '0'"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((noinline)) void steady(void) { __asm__ volatile(""); }
__attribute__((noinline)) void jittery(void) { __asm__ volatile(""); }

int main(int Count, char **Arguments) {
  if (Count < 2)
    return 1;
  for (int I = atoi(Arguments[1]); I > 0; --I)
    steady();
  const char *Run = getenv("TALLY_RUN");
  int Jitter = Run[strlen(Run) - 1] % 3;
  for (int I = (Jitter * 100) + (getpid() % 10) + 1; I > 0; --I)
    jittery();
  usleep((Count > 2 ? atoi(Arguments[2]) : 0) + (Jitter * 5000));
}
