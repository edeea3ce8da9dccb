// A forked child has samples of its own, and the report adds the processes up.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %memory 'about(first["pages"]["anonymous"], 4)' \
// RUN:   'about(processes[1]["pages"]["anonymous"], 4 + 16)' 'about(pages["anonymous"], 24)'
// RUN: %tally report --memory | FileCheck %s
//
// CHECK: The processes' RSS adds up to
// CHECK: 20.{{.}} MiB {{.*}} anonymous
// CHECK: 4.{{..}} MiB {{.*}} anonymous

#include "Inputs/touch.h"

#include <sys/wait.h>

int main(void) {
  mapAndTouch(4 * MIB, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (fork() == 0)
    mapAndTouch(16 * MIB, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  else
    wait(NULL);
}
