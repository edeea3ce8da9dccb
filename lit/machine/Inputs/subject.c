// Makes some megabytes of records, says so, and ends with status 7.

#include "../../Inputs/many_paths.h"

#include <stdio.h>

KEPT void leaf(void) { WORK(); }
KEPT void early(void) { WORK(); }

int main(void) {
  REPEAT(5) early();
  level12();
  REPEAT(5) early();
  puts("done");
  return 7;
}
