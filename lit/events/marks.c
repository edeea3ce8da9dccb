// Marks indent their own thread's lines, in C99 and C++, with and without probes; and threads and
// forked children merge by time. A ring keeps the newest events, and counts the rest.
//
// DEFINE: %{strict} = -Wall -Wextra -pedantic -Werror -pthread -D_POSIX_C_SOURCE=200809L
// DEFINE: %{events} = %tally report --format json | %python %S/Inputs/events.py
// RUN: %tally-cc -O2 -std=c99 %{strict} %s -o %t && %t && %{events} | FileCheck %s
// RUN: %facts | not grep tally_
// RUN: %tally report --events --top 3 | FileCheck %s --check-prefix=TEXT --strict-whitespace
// RUN: %clangxx -x c++ %{strict} -I%includedir %s -L%libdir -Wl,-rpath,%libdir -ltally -o %t.bare
// RUN: %t.bare && %{events} | FileCheck %s
// RUN: %clang -std=c99 %{strict} -I%includedir -DTALLY_DISABLE %s -o %t.off && %t.off
// RUN: not %tally-cc %{strict} -DMISMATCH -fsyntax-only %s 2>&1 | grep -c Wformat | grep 2
//
// CHECK: t0 0 begin run of two
// CHECK-NEXT: t0 1 begin step 0
// CHECK-NEXT: t0 1 end step 0
// CHECK-NEXT: t0 1 begin step 1
// CHECK-NEXT: t0 2 log odd
// CHECK-NEXT: t0 1 end step 1
// CHECK-NEXT: t1 0 log thread
// CHECK-NEXT: t2 0 log child
// CHECK-NEXT: t0 1 begin skipped
// CHECK-NEXT: t0 1 end skipped
// CHECK-NEXT: t0 0 end run of two
// CHECK-NEXT: overwritten 0
// TEXT: 11 events kept, 0 overwritten
// TEXT-NEXT: ... after 8 earlier events
// TEXT-NEXT: seconds      pid      tid  event
// TEXT-NEXT: {{[0-9]\.[0-9]{6} +[0-9]+ +[0-9]+}}    { skipped{{$}}
// TEXT-NEXT: {{[0-9]}}    } skipped ({{.*}}s)
// TEXT-NEXT: {{[0-9]}}  } run of two ({{.*}}s)
//
// RUN: env TALLY_EVENTS=' 1k' %t 5000 && %{events} | FileCheck %s --check-prefix=WRAPPED
// WRAPPED-NOT: row 3976
// WRAPPED: t0 1 log row 3977
// WRAPPED: t0 1 log row 4999
// WRAPPED-NEXT: t0 0 end run of two
// WRAPPED-NEXT: overwritten 3978
//
// Rings do not count towards the limit for call paths.
// RUN: env TALLY_EVENTS=lots TALLY_MEMORY_LIMIT=256K %t 9000 2>&1 | grep "using 8192"
// RUN: %facts --check 'len(report["events"]) == 8192 and not report["processes"][0]["paths_cut"]'

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <tally/tally.h>
#include <unistd.h>

static jmp_buf Back;

static void step(int Number) {
  TALLY_MARK("step %d", Number);
  if (Number == 0)
    return;
  TALLY_LOG("odd");
}

static void *work(void *Unused) {
  TALLY_LOG("thread");
  return Unused;
}

static void jumpOut(void) {
  TALLY_MARK("skipped");
  longjmp(Back, 1);
}

static int logRows(int Count) {
  for (int Row = 0; Row < Count; ++Row)
    TALLY_LOG("row %d", Row);
  return sched_yield();
}

int main(int Count, char **Arguments) {
  TALLY_MARK("run of %s", "two");
#ifdef MISMATCH
  TALLY_LOG("%s", Count);
  TALLY_MARK("%d", Arguments);
#endif
  if (Count > 1)
    return logRows(atoi(Arguments[1]));
  step(0);
  step(1);
  pthread_t Thread;
  pthread_create(&Thread, NULL, work, NULL);
  pthread_join(Thread, NULL);
  // Processes' clocks are matched only as well as a busy machine lets them be read together.
  struct timespec Pause = {0, 50000000};
  nanosleep(&Pause, NULL);
  if (fork() == 0) {
    TALLY_LOG("child");
    return 0;
  }
  wait(NULL);
  nanosleep(&Pause, NULL);
  if (setjmp(Back) == 0)
    jumpOut();
  return 0;
}
