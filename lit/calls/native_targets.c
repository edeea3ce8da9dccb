// Native code that is called through a pointer gets its name, and shares a row with bound calls.
//
// DEFINE: %{check} = %facts | FileCheck %s
// RUN: %run-cc %O -fno-builtin %s && %{check}
// RUN: %run-cc %O -fno-builtin -fno-pie -no-pie %s && %{check}
// RUN: %run-cc %O -fno-builtin -fno-plt %s && %{check}
// CHECK-DAG: site main -> strlen indirect calls=1000
// CHECK-DAG: site main -> atoi indirect calls=1
// CHECK-DAG: site main -> free indirect calls=1
// CHECK-DAG: site main -> unprobed indirect calls=1
// CHECK-DAG: function strlen calls=1001 child_calls=0 native=1

#include "../Inputs/subject.h"

#include <stdlib.h>
#include <string.h>

__attribute__((no_instrument_function)) static void unprobed(void) { WORK(); }

size_t (*volatile Length)(const char *) = strlen;
int (*volatile Parse)(const char *) = atoi;
void (*volatile Release)(void *) = free;
void (*volatile Local)(void) = unprobed;

int main(void) {
  REPEAT(1000) { Length("text"); }
  Release(NULL);
  Local();
  return Parse("4") - (int)strlen("text");
}
