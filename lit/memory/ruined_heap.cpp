// The exit asks nothing of the allocator, even for the summary's names. So a program ends as it
// would after a late write to freed blocks, or when a handler calls exit from inside malloc.
//
// RUN: %run-cxx %O -fno-builtin -pthread %s && %facts | FileCheck %s
// RUN: %python -c 'import pty, sys; sys.exit(pty.spawn(sys.argv[1]))' %t < /dev/null > %t.screen
// RUN: grep 'result: 42' %t.screen && grep 'shop::cleanUp' %t.screen
// RUN: %run-cxx %O -fno-builtin -pthread -DFROM_HANDLER %s && %facts | FileCheck %s
// CHECK: process ended=exit

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <unistd.h>

namespace shop {
[[gnu::noinline]] void cleanUp(size_t Size) {
  void *volatile *Blocks[20];
  for (auto &Block : Blocks)
    Block = static_cast<void **>(malloc(Size));
  for (auto *Block : Blocks) {
    free(const_cast<void **>(Block));
    *Block = nullptr; // NOLINT(clang-analyzer-unix.Malloc): the slip that is under test.
  }
  usleep(20000);
}
} // namespace shop

int main() {
  puts("result: 42");
#ifdef FROM_HANDLER
  // A second thread makes malloc take its lock.
  pthread_t Other;
  pthread_create(&Other, nullptr, [](void *Nothing) { return Nothing; }, nullptr);
  pthread_join(Other, nullptr);
  sysv_signal(SIGALRM, [](int) { exit(0); });
  ualarm(20000, 0);
  for (void *Blocks[64] = {};;)
    for (size_t I = 0; I < 64; ++I)
      free(Blocks[I]), Blocks[I] = malloc(2000 + (I * 64));
#endif
  for (size_t Size = 16; Size < 128; Size += 16)
    shop::cleanUp(Size);
}
