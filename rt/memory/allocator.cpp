// See allocator.h.

#include "rt/memory/allocator.h"

#include "rt/clock.h"
#include "rt/mapping.h"
#include "rt/memory/page_walk.h"
#include "rt/memory/sampler.h"
#include "rt/process_copy.h"
#include "rt/system.h"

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

/// A handler that calls exit may have interrupted malloc. Its signal is blocked while it runs.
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

/// What copying the process may take, and again what asking the copy may.
uint64_t allowanceNs() {
  constexpr uint64_t LeastNs = 5'000'000;
  __uint128_t Ticks = readClock() - TheHeader->StartTicks;
  return LeastNs + (static_cast<uint64_t>(Ticks * TheHeader->NsPerTickQ32 >> 32) / 100);
}

void answerInCopy(void *Shared) {
  auto &Answer = *static_cast<AllocatorSample *>(Shared);
  AllocatorSample Found = askGlibc();
  Answer = {0, Found.InUseBytes, Found.FreeBytes};
  store(Answer.Ticks, Found.Ticks);
}

/// glibc visits every free block, which can take as long as the program did, and cannot be stopped
/// while it holds a lock. A copy of the process can be.
AllocatorSample askGlibcInChild() {
  constexpr uint64_t WaitNs = 100'000'000;
  auto *Shared = static_cast<AllocatorSample *>(mapSharedMemory(pageSize()));
  if (!Shared)
    return {};
  runInCopy(allowanceNs(), WaitNs, answerInCopy, Shared);
  AllocatorSample Answer = *Shared;
  sys(SYS_munmap, Shared, pageSize());
  return Answer;
}

bool mayCopyProcess(uint64_t RssBytes) {
  // Copying page tables cannot be stopped, and needs memory for them.
  constexpr uint64_t NsPerPage = 100;
  constexpr uint64_t BytesPerPage = 64;
  uint64_t Pages = RssBytes / pageSize();
  return Pages * NsPerPage <= allowanceNs() && !hasForkSensitivePages() &&
         Pages * BytesPerPage <= TheSamples->Nearest.LeftBytes;
}

AllocatorSample askGlibcInTime() {
  // At worst the heap is all free blocks of 32 bytes, and each is a cache miss.
  constexpr uint64_t WorstNsPerByte = 3;
  constexpr uint64_t SmallHeap = uint64_t{4} << 20;
  const layout::PageBytes &Pages = TheSamples->Walks[TheSamples->WholeHalf % 2].Bytes;
  uint64_t HeapBytes = Pages[static_cast<size_t>(layout::PageKind::Heap)];
  if (HeapBytes <= std::max(SmallHeap, allowanceNs() / WorstNsPerByte))
    return askGlibc();
  return mayCopyProcess(layout::sumOf(Pages)) ? askGlibcInChild() : AllocatorSample{};
}

void sampleWith(AllocatorSample (*AskGlibc)()) {
  if (!TheSamples || (!mallctl && !mallinfo2) || mayBeInSignalHandler())
    return;
  AllocatorSample Answer = mallctl ? askJemalloc() : AskGlibc();
  // One that holds nothing is probably not the one that the program uses.
  if (Answer.Ticks != 0 && Answer.InUseBytes + Answer.FreeBytes != 0)
    TheSamples->Allocator = Answer;
}

} // namespace

void sampleAllocator() { sampleWith(askGlibc); }

void sampleAllocatorAtExit() { sampleWith(askGlibcInTime); }

} // namespace tally::rt
