// A block stays on its allocator's account whichever thread frees it, a forked child has only its
// own, and the table takes at most 24 bytes for each.
//
// RUN: export TALLY_HEAP=1
// RUN: %run-cc -O2 -fno-builtin -pthread %s && %heap-facts | FileCheck %s
// RUN: %facts --check '0 < report["memory"]["tool"]["parts"]["heap_blocks"] <= 24 * 400000 + 2**21' \
// RUN:   --check 'abs(row("produce")["peak_bytes"] - 400000 * 48) <= 2**20' > /dev/null
// RUN: %if jemalloc %{ env LD_PRELOAD=libjemalloc.so.2 %t && %heap-facts | FileCheck %s %}
//
// CHECK-DAG: function produce count=400000 bytes=19200000 live=192 peak=
// CHECK-DAG: function consume count=399996 bytes={{[0-9]+}} live=0 peak=
// CHECK-DAG: function inChild count=10 bytes=70 live=70 peak=70

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Threads = 4, Count = 100000 };
void *Blocks[Threads][Count];
pthread_barrier_t Produced;

__attribute__((noinline)) void produce(void **Row) {
  for (int I = 0; I < Count; ++I)
    Row[I] = malloc(48);
}

__attribute__((noinline)) void consume(void **Row) {
  for (int I = 1; I < Count; ++I) {
    free(Row[I]);
    free(malloc(I % 500));
  }
}

void *work(void *Argument) {
  long Index = (long)Argument;
  produce(Blocks[Index]);
  pthread_barrier_wait(&Produced);
  consume(Blocks[(Index + 1) % Threads]);
  return NULL;
}

__attribute__((noinline)) void inChild(void) {
  free(Blocks[0][0]);
  Blocks[0][0] = malloc(7);
}

int main(void) {
  pthread_t Workers[Threads];
  pthread_barrier_init(&Produced, NULL, Threads + 1);
  for (long I = 0; I < Threads; ++I)
    pthread_create(&Workers[I], NULL, work, (void *)I);
  pthread_barrier_wait(&Produced);
  for (int I = 0; I < 10; ++I) {
    if (fork() == 0) {
      inChild();
      _exit(0);
    }
    wait(NULL);
  }
  for (int I = 0; I < Threads; ++I)
    pthread_join(Workers[I], NULL);
}
