// The processor traps after each instruction, and a walk from there must find the same callers:
// in prologues, PLT entries, lazy binding, malloc, the vdso and GCC's way to realign a stack.
// Inside dlopen and a throw, a few instructions have no true frame information.
//
// REQUIRES: x86_64, lld, mold
// RUN: gcc -O2 -c %S/Inputs/realigned.c -o %t.gcc.o
// RUN: %clang -O2 -shared -fPIC -DROOM=16 %S/Inputs/plugin.c -o %t.so
// RUN: %clangxx -c %s %unwinder -w -fno-builtin -o %t.o
// RUN: %clangxx %t.o %t.gcc.o %unwinder -Wl,-z,lazy -o %t && %t %t.so
// RUN: %clangxx %t.o %t.gcc.o %unwinder -Wl,-z,now -fuse-ld=lld -o %t.lld && %t.lld
// RUN: %clangxx %t.o %t.gcc.o %unwinder -Wl,-z,now -fuse-ld=mold -o %t.mold && %t.mold

#include "Inputs/walks.h"

#include <ctime>
#include <dlfcn.h>
#include <x86intrin.h>

extern "C" int realigned(int Size, void (*Callback)(void *));

long Steps, Failures;
const char *Plugin;

FRAME void trace(void (*Work)()) {
  constexpr unsigned TrapFlag = 0x100;
  Steps = Failures = 0;
  // The flags pass through the stack, which only a frame pointer describes rightly.
  asm volatile("" : : "r"(__builtin_frame_address(0)));
  __writeeflags(__readeflags() | TrapFlag);
  Work();
  __writeeflags(__readeflags() & ~TrapFlag);
}
FRAME void report(const char *What, void (*Work)()) {
  trace(Work);
  printf("%s: %ld of %ld walks failed\n", What, Failures, Steps);
  fflush(stdout);
}

void useLibc() {
  char Text[32];
  snprintf(Text, sizeof(Text), "%f", 1.5);
  qsort(Text, 8, 1, [](const void *A, const void *B) { return *(char *)A - *(char *)B; });
  free(realloc(malloc(100), 1 << 20));
  EXPECT(read(-1, Text, 1) == -1);
  timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  // GCC leaves a wrong rule for rbp in its epilogue, so this frame keeps a copy.
  asm volatile("" : : : "rbp");
  realigned(100, [](void *) {});
}

void loadAndThrow() {
  dlclose(dlopen(Plugin, RTLD_NOW));
  try {
    throw 1;
  } catch (int) {
  }
}

int main(int, char **Arguments) {
  startCodeMap();
  handle(SIGTRAP, [](int, siginfo_t *, void *Context) {
    Walk Found(Unwinder(*static_cast<ucontext_t *>(Context)));
    ++Steps;
    Failures += !Found.IsWhole || !Found.has(trace, report);
  });
  report("libc", useLibc);
  EXPECT(Steps > 1000 && Failures == 0);
  Plugin = Arguments[1];
  if (Plugin) {
    report("dlopen and throw", loadAndThrow);
    EXPECT(Failures < Steps / 100);
  }
}
