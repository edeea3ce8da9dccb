// Every way to allocate is charged to the nearest probed caller, however the program is linked.
//
// RUN: export TALLY_HEAP=1
// RUN: %run-cc %O -fno-builtin %s && %heap-facts | FileCheck %s
// RUN: %facts | FileCheck %s --check-prefix=NAMED
// RUN: %run-cc %O -fno-builtin %s -fno-pic -no-pie && %heap-facts | FileCheck %s
// RUN: %run-cc %O -fno-builtin %s -fno-plt -Wl,-z,now && %heap-facts | FileCheck %s
// RUN: env TALLY_TIMING=off %t && %heap-facts | FileCheck %s
// RUN: %if jemalloc %{ env LD_PRELOAD=libjemalloc.so.2 %t && %heap-facts | FileCheck %s %}
// RUN: %if jemalloc %{ %run-cc %O -fno-builtin %s -ljemalloc && %heap-facts | FileCheck %s %}
//
// CHECK-DAG: function plain count=5 bytes=500 live=500 peak=300 sizes=128:5{{$}}
// CHECK-DAG: path main > plain count=3 bytes=300 live=300 peak=300
// CHECK-DAG: path main > later > plain count=2 bytes=200 live=200 peak=0
// CHECK-DAG: function resized count=4 bytes=5106 live=5000 peak=5000 sizes=16:1,32:1,64:1,8192:1
// CHECK-DAG: function aligned count=4 bytes=1000 live=0 peak=0
// CHECK-DAG: function insideLibc count=2 bytes=10 live=6 peak=6
// CHECK-DAG: function large count=2 bytes=5368709120 live=0 peak=5368709120 sizes=None:2
// CHECK-DAG: heap {{.*}} margin=0 failed=0
// NAMED: site insideLibc -> free indirect calls=1

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void *volatile Kept;
void (*volatile Release)(void *) = free;

__attribute__((noinline)) void plain(void) { Kept = malloc(100); }

__attribute__((noinline)) void resized(void) {
  Kept = reallocarray(realloc(calloc(4, 8), 64), 50, 100);
  Kept = realloc(realloc(NULL, 10), 0);
}

__attribute__((noinline)) void aligned(void) {
  void *Block = NULL;
  if (posix_memalign(&Block, 3, 1) == 0 || posix_memalign(&Block, 64, 100) != 0)
    abort();
  free(Block);
  free(aligned_alloc(64, 256));
  free(memalign(128, 244));
  free(valloc(400));
}

__attribute__((noinline)) void insideLibc(void) {
  Kept = strdup("hello");
  Release(strndup("abcdef", 3));
}

__attribute__((noinline)) void large(void) {
  void *First = malloc(5UL << 29);
  free(malloc(5UL << 29));
  free(First);
}

__attribute__((noinline)) void later(void) {
  plain();
  plain();
}

int main(void) {
  for (int I = 0; I < 3; ++I)
    plain();
  resized();
  aligned();
  insideLibc();
  large();
  later();
}
