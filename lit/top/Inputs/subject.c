// Calls early() 1,000 times, then tick() and tock() until the file of its argument is gone. A second
// thread stays parked.

#define _GNU_SOURCE

#include "../../Inputs/subject.h"

#include <pthread.h>
#include <stdio.h>

KEPT void early(void) { WORK(); }
KEPT void tock(void) { WORK(); }

KEPT void tick(void) {
  REPEAT(10) tock();
  SLEEP_MS(5);
}

KEPT void *parked(void *Unused) {
  pause();
  return Unused;
}

int main(int Count, char **Arguments) {
  pthread_t Thread;
  pthread_create(&Thread, NULL, parked, NULL);
  REPEAT(1000) early();
  fclose(fopen(Arguments[Count - 1], "w"));
  // The limit keeps it from outliving a test that fails.
  REPEAT(20000) if (access(Arguments[Count - 1], F_OK) == 0) tick();
}
