// Waiting for children, for the tests that fork.

#ifndef TALLY_LIT_CHILDREN_H
#define TALLY_LIT_CHILDREN_H

#include "../../Inputs/subject.h"

#include <stdlib.h>
#include <sys/wait.h>

/// Fails the program unless the child succeeds.
static inline __attribute__((always_inline)) void await(pid_t Child) {
  int Status = -1;
  if (waitpid(Child, &Status, 0) != Child || Status != 0)
    exit(1);
}

#endif
