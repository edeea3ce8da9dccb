// Holds as many small blocks as its argument says, frees them, and prints the nanoseconds for each.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double nanoseconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return ((double)Now.tv_sec * 1e9) + (double)Now.tv_nsec;
}

int main(int ArgumentCount, char **Arguments) {
  long Count = ArgumentCount > 1 ? atol(Arguments[1]) : 1;
  double Start = nanoseconds();
  void **Newest = NULL;
  for (long I = 0; I < Count; ++I) {
    void **Block = (void **)malloc(16 + (I % 48));
    *Block = (void *)Newest;
    Newest = Block;
  }
  while (Newest) {
    void **Previous = (void **)*Newest;
    free((void *)Newest);
    Newest = Previous;
  }
  printf("%f\n", (nanoseconds() - Start) / (double)Count);
}
