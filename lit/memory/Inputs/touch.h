// Ways to make memory resident, and to wait until the watcher has seen it.

#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
#define MIB ((size_t)1 << 20)

__attribute__((always_inline)) static inline void touch(void *Start, size_t Size) {
  for (size_t At = 0; At < Size; At += 4096)
    ((volatile char *)Start)[At] = 1;
}

__attribute__((always_inline)) static inline void *mapAndTouch(size_t Size, int Flags, int File) {
  void *Start = mmap(NULL, Size, PROT_READ | PROT_WRITE, Flags, File, 0);
  touch(Start, Size);
  return Start;
}

/// Grows by 1 MiB at a time, slowly enough for samples to fall in between.
__attribute__((always_inline)) static inline void growSlowly(int Steps) {
  for (int Step = 0; Step < Steps; ++Step) {
    mapAndTouch(MIB, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    usleep(5000);
  }
}
