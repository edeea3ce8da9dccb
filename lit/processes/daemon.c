// A daemon's own files are untouched, and its profile goes on growing where it began.
//
// RUN: %tally-cc %O %s -o %t && mkdir %t.d && cd %t.d
// RUN: env TALLY_OUTPUT=relative TALLY_PRINT=all %t | cat
// RUN: %facts relative --check 'not report["partial"]' | FileCheck %s
// RUN: test "$(cat data)" = 'its own data'
// CHECK: function leaf calls=4096
// CHECK-COUNT-2: process ended=exit

#include "../Inputs/many_paths.h"

#include <fcntl.h>

KEPT void leaf(void) { WORK(); }

int main(void) {
  if (fork() != 0)
    return 0;
  // The test waits for this copy of the pipe to close.
  enum { Pipe = 100, Nobody = 65534 };
  dup2(STDOUT_FILENO, Pipe);
  setsid();
  REPEAT(Pipe) close(Round);
  REPEAT(8) open("data", O_WRONLY | O_CREAT | O_APPEND, 0644);
  if (chdir("/") != 0 || (getuid() == 0 && setuid(Nobody) != 0))
    return 1;
  level12();
  write(STDERR_FILENO, "its own data", 12);
}
