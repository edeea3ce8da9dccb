// The heap is charged to lines, through wrappers that are known by their names or by what they do.
// Rows can be sorted by each figure, and the busiest are shown though they hold nothing.
//
// RUN: %tally-cc %O %s -o %t && env TALLY_HEAP=1 %t
// RUN: %rows memory.heap.lines --sort allocations | FileCheck %s
// RUN: %facts --check 'row("xmalloc")["alloc_count"] == 5110' > /dev/null
// RUN: %rows memory.heap.lines --sort live --check 'rows[0]["symbol"] == "cache"' > /dev/null
// RUN: %rows memory.heap.lines --sort short-lived --check 'rows[0]["short_lived"] == 5000' > /dev/null
// RUN: %tally report --memory --top 2 | FileCheck %s --check-prefix=TEXT
// RUN: %t && not %tally report --sort allocations 2>&1 | FileCheck %s --check-prefix=OFF
//
// TEXT: Heap: 5,115 allocations
// TEXT: 100 391 KiB cache lines.c:{{[0-9]+}} xmalloc
// TEXT: The lines that allocate most often
// TEXT: 5,000 312 KiB 5,000 churn lines.c:{{[0-9]+}} xmalloc
// TEXT: Memory of process
// OFF: cannot sort by allocations: the run did not count that

#include "../Inputs/subject.h"

#include <stdlib.h>

void *volatile Kept;

KEPT void *xmalloc(size_t Size) { return Kept = malloc(Size); }
KEPT void *grab(size_t Size) { return Kept = calloc(1, Size); }

// CHECK: symbol=churn {{.*}} line=[[#@LINE+1]] {{.*}} through=xmalloc pool=False live_blocks=0 {{.*}} alloc_count=5000 alloc_bytes=320000 short_lived=5000
KEPT void churn(void) { REPEAT(5000) free(xmalloc(64)); }
// CHECK: symbol=cache {{.*}} line=[[#@LINE+1]] {{.*}} live_bytes=400000 alloc_count=100 {{.*}} short_lived=0
KEPT void cache(void) { REPEAT(100) Kept = xmalloc(4000); }

KEPT void leak(void) {
  // CHECK: symbol=leak {{.*}} lines=[[#@LINE+1]],[[#@LINE+2]] through=xmalloc {{.*}} alloc_count=10
  REPEAT(5) Kept = xmalloc(40);
  REPEAT(5) Kept = xmalloc(41);
  // CHECK-DAG: symbol=leak {{.*}} line=[[#@LINE+1]] {{.*}} through=grab {{.*}} alloc_bytes=7
  Kept = grab(7);
}

int main(void) {
  cache();
  churn();
  leak();
  // CHECK-DAG: symbol=main {{.*}} line=[[#@LINE+1]] {{.*}} through=grab {{.*}} alloc_bytes=900
  Kept = grab(900);
  // CHECK-DAG: symbol=main {{.*}} line=[[#@LINE+1]] {{.*}} through=None {{.*}} alloc_count=2 alloc_bytes=20
  REPEAT(2) Kept = malloc(10);
  // CHECK-DAG: symbol=main {{.*}} line=[[#@LINE+1]] {{.*}} through=None {{.*}} alloc_count=1 alloc_bytes=30
  Kept = malloc(30);
}
