// Threads take few mappings of Tally's, so the kernel's limit leaves the program as many as ever.
//
// RUN: %tally-cc -O2 -pthread %s -o %t && %t && %facts | FileCheck %s
// CHECK: function step calls=2000

#include "../Inputs/subject.h"

#include <pthread.h>
#include <stdio.h>

enum { Threads = 2000, MappingsPerThread = 2, Others = 200 };
static pthread_barrier_t Gate;

KEPT void step(void) { WORK(); }

static void *work(void *Unused) {
  step();
  pthread_barrier_wait(&Gate);
  pause();
  return Unused;
}

int main(void) {
  pthread_attr_t Small;
  pthread_attr_init(&Small);
  pthread_attr_setstacksize(&Small, 1 << 17);
  pthread_barrier_init(&Gate, NULL, Threads + 1);
  pthread_t Thread;
  REPEAT(Threads) if (pthread_create(&Thread, &Small, work, NULL) != 0) return 1;
  pthread_barrier_wait(&Gate);
  int Mappings = 0;
  FILE *Maps = fopen("/proc/self/maps", "r");
  for (int Char = 0; (Char = getc(Maps)) != EOF;)
    Mappings += Char == '\n';
  fclose(Maps);
  return Mappings > (MappingsPerThread * Threads) + Others;
}
