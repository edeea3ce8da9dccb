// With no watcher, samples are taken on request, at any kind of exit and at a crash. The
// allocator is asked only on request, and its figures are right above 4 GB.
//
// RUN: %tally-cc -O2 %s -o %t
// RUN: not --crash env TALLY_TIMING=off %t request
// RUN: %memory 'about(pages["anonymous"], 10)' 'about(allocator["in_use_bytes"], 5 * 1024)' \
// RUN:   'about(allocator["free_bytes"], 3)'
// RUN: not --crash env TALLY_TIMING=exact %t kill
// RUN: %tally report --memory | FileCheck %s
// RUN: env TALLY_TIMING=exact %t exit
// RUN: %memory 'about(pages["anonymous"], 10)' 'allocator is None'
// RUN: env TALLY_TIMING=exact %t _exit && %memory 'about(pages["anonymous"], 10)'
// RUN: not --crash env TALLY_TIMING=exact %t abort && %memory 'about(pages["anonymous"], 10)'
//
// A signal handler may have interrupted malloc, so the allocator is left alone.
// RUN: env TALLY_TIMING=exact %t handler
// RUN: %memory 'about(pages["anonymous"], 10)' 'allocator is None'
//
// CHECK: was never sampled

#include "Inputs/touch.h"

#include <signal.h>
#include <stdlib.h>
#include <tally/tally.h>

enum { Blocks = 49 };
void *volatile Kept[Blocks];

static void leave(int Signal) {
  tally_sample_memory();
  exit(Signal != SIGTERM);
}

int main(int Count, char **Arguments) {
  for (int Block = 0; Block < 10; ++Block)
    Kept[0] = malloc(512 * MIB);
  for (int Block = 0; Block < Blocks; ++Block)
    Kept[Block] = malloc(MIB / 16);
  for (int Block = 0; Block + 1 < Blocks; ++Block)
    free(Kept[Block]);
  mapAndTouch(10 * MIB, MAP_PRIVATE | MAP_ANONYMOUS, -1);

  switch (Arguments[Count - 1][0]) {
  case 'r':
    tally_sample_memory();
    return raise(SIGKILL);
  case 'k':
    return raise(SIGKILL);
  case '_':
    _exit(0);
  case 'a':
    abort();
  case 'h':
    signal(SIGTERM, leave);
    return raise(SIGTERM);
  default:
    return 0;
  }
}
