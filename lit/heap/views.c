// The heap shows in each format, and in the runtime's own table.
//
// RUN: %tally-cc %s -o %t
// RUN: %tally run --heap --memory -- %t 2>&1 | FileCheck %s
// RUN: %tally report --format csv | FileCheck %s --check-prefix=CSV
// RUN: env TALLY_HEAP=1 TALLY_PRINT=memory %t 2>&1 | FileCheck %s --check-prefix=PRINT
// RUN: %t && %tally report --memory | FileCheck %s --check-prefix=OFF
//
// CHECK: Heap: 2 allocations of 3.00 KiB; 3.00 KiB at the peak; 2.00 KiB live at the end, in 1 block
// CHECK: 2.00 KiB 2.00 KiB 1 2.00 KiB keep
// CHECK: 2.00 KiB 2.00 KiB 1 2.00 KiB main > keep
// CHECK: 1 50.0% up to 1.00 KiB
// CSV: ,alloc_count,alloc_bytes,live_blocks,live_bytes,peak_bytes,failed_allocs
// CSV: {{^}}keep,{{.*}},1,2048,1,2048,2048,0
// PRINT: tally: heap: 2 allocations of 3,072 bytes; 2,048 bytes live in 1 block; 3,072 at the peak
// PRINT: 2,048 2,048 1 2,048 main > keep
// PRINT: 1 up to 1,024
// OFF: run with TALLY_HEAP=1

#include <stdlib.h>

void *keep(void) { return malloc(2048); }

int main(void) {
  void *Brief = malloc(1024);
  keep();
  free(Brief);
}
