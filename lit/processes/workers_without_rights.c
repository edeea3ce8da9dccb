// A daemon that gives up root, or its way to the folder, keeps the calls of the workers that it
// forks later. If it closes the descriptor for that, one warning and the report say so.
//
// REQUIRES: root
// RUN: %tally-cc %O %s -o %t && %tally-cc %O -static %s -o %t.static && mkdir %t.jail
// RUN: for command in %t %t.static "%t %t.jail"; do rm -rf "$TALLY_OUTPUT"; \
// RUN:   $command 2>&1 | count 0 && %facts --check 'not report["partial"]' | FileCheck %s && \
// RUN:   test $(find "$TALLY_OUTPUT" -type f -perm 600 -size -100k | wc -l) = 6 || exit 1; \
// RUN: done
// CHECK: function work calls=5
// CHECK-COUNT-6: process ended=exit
//
// RUN: env CLOSES=1 %t 2>&1 | grep -c warning | grep -x 1
// RUN: %facts --check 'report["partial"]' && %tally report | grep 'forked children could not'

#include "../Inputs/subject.h"

#include <stdlib.h>
#include <sys/wait.h>

enum { Nobody = 65534 };

KEPT void work(void) { WORK(); }

int main(int Count, char **Arguments) {
  if ((Count > 1 && chroot(Arguments[1]) != 0) || setgid(Nobody) != 0 || setuid(Nobody) != 0)
    return 1;
  if (getenv("CLOSES"))
    closefrom(3);
  REPEAT(5) {
    if (fork() == 0)
      work(), _exit(0);
    wait(NULL);
  }
}
