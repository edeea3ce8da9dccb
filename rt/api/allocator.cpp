// tally_sample_memory(), which also asks the allocator what it has handed out and what it holds.
//
// Only the program itself may ask for that. glibc walks its free lists to answer, which crashes a
// program that has written to a freed block, and hangs one that is inside malloc.

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/memory/sampler.h"
#include "rt/os/system.h"

#include <algorithm>
#include <csignal>
#include <malloc.h>

// Weak, or a static program with a malloc of its own would get glibc's as well.
#pragma weak mallinfo2
// jemalloc's.
extern "C" [[gnu::weak, gnu::visibility("default")]] int mallctl(const char *, void *, size_t *,
                                                                 void *, size_t);

namespace tally::rt {
namespace {

using layout::AllocatorSample;

/// A handler may have interrupted malloc. Its signal is blocked while it runs.
bool mayBeInSignalHandler() {
  uint64_t Blocked = 0;
  sys(SYS_rt_sigprocmask, SIG_BLOCK, nullptr, &Blocked, sizeof(Blocked));
  for (int Signal = 1; Blocked != 0; ++Signal, Blocked >>= 1) {
    KernelSignalAction Action = {};
    if ((Blocked & 1) != 0)
      sys(SYS_rt_sigaction, Signal, nullptr, &Action, sizeof(Action.Mask));
    if (Action.Handler > reinterpret_cast<uintptr_t>(SIG_IGN))
      return true;
  }
  return false;
}

uint64_t readJemallocFigure(const char *Name) {
  size_t Value = 0;
  size_t Size = sizeof(Value);
  return mallctl(Name, &Value, &Size, nullptr, 0) == 0 ? Value : 0;
}

AllocatorSample askJemalloc() {
  uint64_t Epoch = 1; // setting it refreshes the figures
  mallctl("epoch", nullptr, nullptr, &Epoch, sizeof(Epoch));
  uint64_t InUse = readJemallocFigure("stats.allocated");
  return {readClock(), InUse, std::max(readJemallocFigure("stats.resident"), InUse) - InUse};
}

AllocatorSample askGlibc() {
  struct mallinfo2 Info = mallinfo2();
  return {readClock(), Info.uordblks + Info.hblkhd, Info.fordblks};
}

void sampleAllocator() {
  if (!TheSamples || (!mallctl && !mallinfo2) || mayBeInSignalHandler())
    return;
  AllocatorSample Answer = mallctl ? askJemalloc() : askGlibc();
  // One that holds nothing is probably not the one that the program uses.
  if (Answer.InUseBytes + Answer.FreeBytes != 0)
    TheSamples->Allocator = Answer;
}

} // namespace

extern "C" [[gnu::visibility("default")]] void tally_sample_memory() {
  if (!currentThread())
    return;
  sampleMemory();
  callLibcMuted(sampleAllocator);
}

} // namespace tally::rt
