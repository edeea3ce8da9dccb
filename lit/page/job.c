// The ranks of a job stand side by side, a rank that was killed is pointed out, and a page has no
// sections for what its profile lacks.
//
// REQUIRES: browser
// RUN: %tally-cc -O1 %s -o %t
// RUN: seq 0 19 | env OMPI_COMM_WORLD_SIZE=20 TALLY_RUN=job TALLY_TIMING=off TALLY_PRINT=none \
// RUN:   xargs -I{} sh -c 'OMPI_COMM_WORLD_RANK={} %t {}; true'
// RUN: %browse/job.py %tally

#include "../Inputs/subject.h"

#include <signal.h>
#include <stdlib.h>

KEPT void step(void) { WORK(); }

KEPT void die(void) {
  raise(SIGKILL);
  WORK();
}

int main(int Count, char **Arguments) {
  long Rank = strtol(Arguments[Count - 1], NULL, 10);
  REPEAT(Rank == 17 ? 2100 : 100) { step(); }
  if (Rank == 3)
    die();
}
