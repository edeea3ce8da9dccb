// Threads, a fork, recursion, a callback, allocations, and names that are other formats' syntax.

#include "../../Inputs/burn.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>

KEPT void separators(void) __asm__("a;b => c [{d}] <&> 2");
KEPT void abbreviation(void) __asm__("(1) \033[31m\xff");

static void *volatile Block;

KEPT void separators(void) { Block = malloc(1000), SLEEP_MS(1); }
KEPT void abbreviation(void) { SLEEP_MS(1); }

KEPT void odd(int Depth);
KEPT void even(int Depth) { Depth == 0 ? separators() : odd(Depth - 1), WORK(); }
KEPT void odd(int Depth) { even(Depth - 1), WORK(); }

KEPT int compare(const void *A, const void *B) { return *(const int *)A - *(const int *)B; }

KEPT void *worker(void *Unused) {
  int Numbers[] = {2, 1};
  qsort(Numbers, 2, sizeof(int), compare);
  even(6);
  return Unused;
}

KEPT void spawn(void) {
  if (fork() == 0) {
    abbreviation();
    exit(0);
  }
  wait(NULL);
}

// Only samples see the inner one of these.
#define UNPROBED __attribute__((noinline, no_instrument_function))
UNPROBED void unseen(void) { BURN(40); }
UNPROBED void library(void) { unseen(), WORK(); }

#line 100 "odd dir/a}] b.c"
int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, NULL, worker, NULL);
  even(4);
  even(2);
  pthread_join(Thread, NULL);
  spawn();
  library();
  WORK();
}
