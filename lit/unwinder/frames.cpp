// The unwinder finds every caller, without frame pointers, however the program was linked.
//
// RUN: %clangxx -c %s %unwinder -w -o %t.o
// RUN: %clangxx %t.o %unwinder -o %t && %t
// RUN: %clangxx %t.o %unwinder -no-pie -o %t.fixed && %t.fixed
// RUN: %clangxx %t.o %unwinder -static -o %t.static && %t.static
// RUN: %clangxx %t.o %unwinder %static-pie -o %t.static-pie && %t.static-pie

#include "Inputs/walks.h"

#include <alloca.h>
#include <atomic>
#include <csetjmp>
#include <cstring>
#include <fstream>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>

volatile int Size = 100;
void *volatile Escaped;
jmp_buf Back;

FRAME void inner() { walkFromHere(); }
FRAME void outer(void (*Next)()) { Next(); }
FRAME void large() {
  char Room[100'000];
  Escaped = Room;
  inner();
}
FRAME void realigned() {
  alignas(256) char Room[256];
  Escaped = Room;
  Escaped = alloca(Size);
  large();
}
FRAME int compare(const void *, const void *) { return realigned(), 0; }
FRAME void sorts() {
  int Numbers[2] = {};
  qsort(Numbers, 2, sizeof(int), compare);
}
FRAME __attribute__((noreturn)) void neverReturns() { inner(), longjmp(Back, 1); }
FRAME void endsInCall() { neverReturns(); }
FRAME void handler(int, siginfo_t *, void *) { inner(); }
FRAME void interrupted() { raise(SIGUSR2); }
FRAME void recurse(int Depth) { Depth == 0 ? inner() : recurse(Depth - 1); }

void plainFrames() {
  outer(sorts);
  EXPECT(LastWalk.IsWhole && LastWalk.has(inner, large, realigned, compare));
  EXPECT(LastWalk.has(sorts, outer));
  if (setjmp(Back) == 0)
    outer(endsInCall);
  EXPECT(LastWalk.IsWhole && LastWalk.has(inner, neverReturns, endsInCall, outer));
  recurse(1000);
  EXPECT(LastWalk.IsWhole);
  recurse(Unwinder::MostFrames);
  EXPECT(!LastWalk.IsWhole);
}

void signalFrames() {
  static char Room[1 << 18];
  stack_t Stack = {Room, 0, sizeof(Room)};
  sigaltstack(&Stack, nullptr);
  for (int Flags : {0, SA_ONSTACK}) {
    handle(SIGUSR2, handler, Flags);
    outer(interrupted);
    EXPECT(LastWalk.IsWhole && LastWalk.SignalFrames == 1);
    EXPECT(LastWalk.has(inner, handler) && LastWalk.has(interrupted, outer));
  }
}

/// Also measures the stack that a walk takes, by how much of a fiber's it overwrites.
void fibers() {
  static char Room[1 << 18];
  static ucontext_t Main, Fiber, Saved;
  auto Run = [](void (*Work)()) {
    memset(Room, 0x5a, sizeof(Room));
    getcontext(&Fiber);
    Fiber.uc_stack = {Room, 0, sizeof(Room)};
    Fiber.uc_link = &Main;
    makecontext(&Fiber, Work, 0);
    swapcontext(&Main, &Fiber);
    return sizeof(Room) - strspn(Room, "\x5a");
  };
  getcontext(&Saved);
  size_t Used = Run([] {
    Unwinder Cursor(Saved);
    while (Cursor.step()) {
    }
    EXPECT(Cursor.reachedOutermost());
  });
  printf("a first walk took %zu bytes of stack\n", Used);
#ifdef __x86_64__
  EXPECT(Used < 2048);
#endif
  Run([] { outer(large); });
  EXPECT(LastWalk.has(inner, large, outer));
}

void objects(const char *Command) {
  const CodeObject *Program = findCodeObject(addressOf(inner));
  EXPECT(Program && Program == findCodeObject(addressOf(&Size)));
  EXPECT(Program->Path[0] == '/' && Program->Path.find(Command) == 0);
  EXPECT(!Program->buildId().empty());
  if (uintptr_t Start = getauxval(AT_SYSINFO_EHDR)) {
    const CodeObject *Vdso = findCodeObject(Start + 100);
    EXPECT(Vdso && Vdso->Path == tally::layout::VdsoPath && Vdso->Bias == Start &&
           Vdso->Index != Program->Index);
  }
  char *Pages = (char *)mmap(nullptr, 2 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(!findCodeObject(addressOf(Pages)) && !findCodeObject(0) && !findCodeObject(UINTPTR_MAX));
  mprotect(Pages + (1 << 16), 1 << 16, PROT_NONE);
  char Copy[16];
  EXPECT(readMemory(addressOf(Pages) + (1 << 16) - 5, Copy, sizeof(Copy)) == 5);
  EXPECT(readMemory(0, Copy, sizeof(Copy)) == 0);
}

#ifdef __x86_64__
int Pipe[2];
#if __GLIBC_PREREQ(2, 34)
FRAME void blocks() { EXPECT(read(Pipe[0], Pipe, 1) == 0); }
#else
/// An older glibc's read() saves the frame pointer, which would make every walk whole.
FRAME void blocks() { EXPECT(syscall(SYS_read, Pipe[0], Pipe, 1) == 0); }
#endif
FRAME void needsFramePointer() {
  Escaped = alloca(Size);
  outer(blocks);
}

Walk walkBlockedThread(void (*Work)()) {
  EXPECT(pipe(Pipe) == 0);
  std::atomic<int> Tid = 0;
  std::thread Other([&] { Tid = static_cast<pid_t>(syscall(SYS_gettid)), outer(Work); });
  std::string Line;
  while (Line.rfind(std::to_string(SYS_read) + " ", 0) != 0)
    getline(std::ifstream("/proc/self/task/" + std::to_string(Tid) + "/syscall"), Line);
  uintptr_t Sp = 0, Pc = 0;
  sscanf(Line.c_str(), "%*s %*s %*s %*s %*s %*s %*s %lx %lx", &Sp, &Pc);
  Walk Result(Unwinder(Pc, Sp));
  close(Pipe[1]);
  Other.join();
  return Result;
}

void blockedThreads() {
  Walk Plain = walkBlockedThread(blocks);
  EXPECT(Plain.IsWhole && Plain.has(blocks, outer));
  Walk Cut = walkBlockedThread(needsFramePointer);
  EXPECT(!Cut.IsWhole && Cut.Frames[Cut.Count - 1].Function == addressOf(needsFramePointer));
}
#endif

/// The child inherits a pool whose buffers are all lent to a thread that it does not have.
void forkedChild() {
  std::thread([] {
    for (int I = 0; I < 256; ++I)
      Escaped = new MemoryReader;
    EXPECT(MemoryReader().isSpent());
    if (fork() == 0) {
      outer(inner);
      _exit(LastWalk.IsWhole && LastWalk.has(inner, outer) ? 0 : 1);
    }
  }).join();
  int Status = -1;
  EXPECT(wait(&Status) > 0 && Status == 0);
}

int main(int, char **Arguments) {
  startCodeMap();
  fibers();
  for (int ColdThenWarm = 0; ColdThenWarm < 2; ++ColdThenWarm) {
    plainFrames();
    signalFrames();
    objects(Arguments[0]);
  }
#ifdef __x86_64__
  blockedThreads();
#endif
  forkedChild();
}
