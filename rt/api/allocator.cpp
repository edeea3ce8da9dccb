// tally_sample_memory(), which also asks the allocator what it has handed out and what it holds.
//
// Only the program itself may ask for that. glibc walks its free lists to answer, which crashes a
// program that has written to a freed block, and hangs one that is inside malloc.

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/memory/sampler.h"
#include "rt/os/kernel_text.h"
#include "rt/os/system.h"

#include <algorithm>
#include <csignal>

// jemalloc's.
extern "C" [[gnu::weak, gnu::visibility("default")]] int mallctl(const char *, void *, size_t *,
                                                                 void *, size_t);

namespace tally::rt {

/// glibc's struct mallinfo, and its struct mallinfo2 with wider numbers.
template <typename Number> struct HeapInfo {
  Number Arena, FreeChunks, FastChunks, Mappings, MappedBytes, Unused, FastBytes;
  Number UsedBytes, FreeBytes, TopBytes;
};
// Weak, or a static program with a malloc of its own would get glibc's as well.
[[gnu::weak, gnu::visibility("default")]] HeapInfo<uint32_t> narrowHeapInfo() asm("mallinfo");
[[gnu::weak, gnu::visibility("default")]] HeapInfo<uint64_t> wideHeapInfo() asm("mallinfo2");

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

template <typename Number> AllocatorSample sampleOf(const HeapInfo<Number> &Info) {
  return {readClock(), uint64_t{Info.UsedBytes} + Info.MappedBytes, Info.FreeBytes};
}

AllocatorSample askGlibc() {
  if (wideHeapInfo)
    return sampleOf(wideHeapInfo());
  // Before version 2.33 the figures have 32 bits, so they are true only of a process with less
  // data.
  constexpr size_t DataField = 5;
  bool IsSmall = readNumberIn("/proc/self/statm", DataField) < UINT32_MAX / pageSize();
  return narrowHeapInfo && IsSmall ? sampleOf(narrowHeapInfo()) : AllocatorSample{};
}

void sampleAllocator() {
  if (!TheSamples || mayBeInSignalHandler())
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
