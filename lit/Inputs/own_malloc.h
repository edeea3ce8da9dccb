// A probed allocator behind a mutex, in the place of libc's.

#ifndef TALLY_LIT_OWN_MALLOC_H
#define TALLY_LIT_OWN_MALLOC_H

#include "subject.h"

#include <pthread.h>
#include <string.h>

static pthread_mutex_t HeapLock = PTHREAD_MUTEX_INITIALIZER;
static char Heap[1 << 24] __attribute__((aligned(16)));
static size_t HeapUsed;

KEPT void *carve(size_t Size) {
  void *Block = Heap + HeapUsed;
  HeapUsed += (Size + 16) / 16 * 16;
  return Block;
}

KEPT void *malloc(size_t Size) {
  pthread_mutex_lock(&HeapLock);
  void *Block = carve(Size);
  pthread_mutex_unlock(&HeapLock);
  return Block;
}

KEPT void *calloc(size_t Count, size_t Size) {
  pthread_mutex_lock(&HeapLock);
  void *Block = carve(Count * Size);
  pthread_mutex_unlock(&HeapLock);
  return Block;
}

KEPT void *realloc(void *Old, size_t Size) {
  void *Block = malloc(Size);
  return Old ? memmove(Block, Old, Size) : Block;
}

KEPT void free(void *Block) { WORK(); }

#endif
