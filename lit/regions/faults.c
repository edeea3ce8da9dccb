// Begins and ends that do not match are mended and reported, with or without probes, and no name
// does any harm.
//
// RUN: %tally-cc -O2 -pthread %s -o %t && env TALLY_PRINT=timers %t 2>&1 | FileCheck %s --check-prefix=OWN
// RUN: %facts --timers-off | FileCheck %s --check-prefixes=BOTH,PROBED
// RUN: %tally report --format json | %python %S/Inputs/faults.py | FileCheck %s --check-prefix=FAULTS
// RUN: %tally report | FileCheck %s --check-prefix=TEXT
// RUN: gcc -std=c99 -pedantic -Wall -Wextra -Wno-comment -Werror -D_DEFAULT_SOURCE -pthread -I%includedir %s \
// RUN:   %if sysroot %{ -B/usr/bin %} -L%libdir -Wl,-rpath,%libdir -ltally -o %t.gcc && %t.gcc
// RUN: %facts --timers-off | FileCheck %s --check-prefixes=BOTH,PLAIN
// RUN: %tally report --format json | %python %S/Inputs/faults.py | FileCheck %s --check-prefix=FAULTS
//
// BOTH-DAG: function (unnamed) calls=2
// BOTH-DAG: function {{(x{64}){4} }}calls=1
// BOTH-DAG: function leak calls=5000
// PROBED-DAG: path main > around > leaf calls=1
// PROBED-DAG: path main > around > jump > jumped calls=1
// PROBED-DAG: path main > leaf calls=1
// PLAIN-DAG: path around > jumped calls=1
// PLAIN-DAG: path outer > inner calls=1
//
// FAULTS:      at exit 1 0
// FAULTS-NEXT: in thread 1 0
// FAULTS-NEXT: inner 1 1
// FAULTS-NEXT: jumped 1 0
// FAULTS-NEXT: leak 5000 0
// FAULTS-NEXT: never begun 0 1
// FAULTS-NOT: {{.}}
//
// TEXT: Note: Region 'leak' lacked its end 5,000 times
// OWN-DAG: 5,000 {{.*}} leak [region]
// OWN-DAG: tally: region 'inner': 1 missing and 1 stray ends were mended

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <tally/tally.h>

#define FUNCTION __attribute__((noinline)) static void

static volatile int Sink;
static jmp_buf Back;

FUNCTION leaf(void) { Sink = Sink + 1; }
FUNCTION forgetEnd(void) { TALLY_BEGIN("leak"); }
FUNCTION jump(void) {
  TALLY_REGION("jumped");
  longjmp(Back, 1);
}

static void *runThread(void *Nothing) {
  TALLY_BEGIN("in thread");
  return Nothing;
}

static void useOddNames(void) {
  static char Huge[1 << 20];
  memset(Huge, 'x', sizeof(Huge) - 1);
  const char *Names[] = {NULL, "", Huge, "\xff\x1b[2J\n\"=1"};
  for (int I = 0; I < 4; ++I) {
    TALLY_BEGIN(Names[I], Names[I]);
    TALLY_VALUE(Names[I], I);
    tally_note(Names[I], Names[I]);
    tally_name_thread(Names[I]);
    tally_time_group(Names[I], 1);
    tally_read(Names[I], NULL);
    TALLY_END(Names[I]);
  }
}

int main(void) {
  TALLY_END("never begun");
  TALLY_BEGIN("outer");
  TALLY_BEGIN("inner");
  TALLY_END("outer");
  TALLY_END("inner");
  {
    TALLY_REGION("around");
    if (setjmp(Back) == 0)
      jump();
    leaf();
  }
  {
    TALLY_REGION("leaky");
    for (int I = 0; I < 5000; ++I)
      forgetEnd();
  }
  leaf();
  useOddNames();
  pthread_t Thread;
  pthread_create(&Thread, NULL, runThread, NULL);
  pthread_join(Thread, NULL);
  TALLY_BEGIN("at exit");
  TALLY_REGION("no fault");
  exit(0);
}
