// Calls outer() before and after fill() has used up the profile. The second call takes new paths.

#include "../../Inputs/subject.h"

#include <pthread.h>
#include <sys/wait.h>

void fill(void);

KEPT void leaf(void) { WORK(); }
static void (*volatile Pointer)(void) = leaf;

KEPT void *onThread(void *Unused) {
  REPEAT(100) { Pointer(); }
  return Unused;
}

KEPT void inner(void) {
  REPEAT(3) { SLEEP_MS(10); }
  REPEAT(1000) { leaf(), Pointer(); }
  REPEAT(3) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, onThread, NULL);
    pthread_join(Thread, NULL);
  }
  int Status = 0;
  if (fork() == 0) {
    leaf(), Pointer();
    _exit(0);
  }
  if (wait(&Status) < 0 || Status != 0)
    _exit(1);
}

KEPT void outer(int GoesOn) {
  if (GoesOn)
    inner();
  WORK();
}

int main(void) {
  for (volatile int Turn = 0; Turn < 2; Turn = Turn + 1) {
    outer(Turn);
    fill();
  }
}
