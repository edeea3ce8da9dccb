// With no address space left, the program runs on and the report says that it is partial.
//
// RUN: %tally-cc %O %s -o %t && bash %S/Inputs/warns_once.sh memory 'ulimit -v' %t
// RUN: %facts --check 'report["partial"]' | FileCheck %s
// CHECK: function main calls=1
//
// A limit that leaves the program a few megabytes is enough.
// RUN: %tally-cc %O %S/Inputs/subject.c -o %t && not prlimit --as=16000000 %t 2>&1 | count 1
// RUN: %facts | grep 'function leaf calls=4096'

#include "../Inputs/many_paths.h"

#include <sys/resource.h>

KEPT void leaf(void) { WORK(); }

int main(void) {
  setrlimit(RLIMIT_AS, &(struct rlimit){1, 1});
  level12();
  write(STDOUT_FILENO, "done\n", 5);
  return 7;
}
