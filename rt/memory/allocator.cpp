// See allocator.h.

#include "rt/memory/allocator.h"

#include "rt/clock.h"
#include "rt/mapping.h"
#include "rt/memory/sampler.h"
#include "rt/system.h"

#include <algorithm>
#include <csignal>
#include <ctime>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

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

bool dieAfter(clockid_t Clock, uint64_t Ns) {
  constexpr uint64_t Second = 1'000'000'000;
  sigevent Event = {};
  Event.sigev_notify = SIGEV_SIGNAL;
  Event.sigev_signo = SIGKILL;
  itimerspec When = {{0, 0}, {static_cast<time_t>(Ns / Second), static_cast<long>(Ns % Second)}};
  int Timer = 0;
  return sys(SYS_timer_create, Clock, &Event, &Timer) == 0 &&
         sys(SYS_timer_settime, Timer, 0, &When, nullptr) == 0;
}

/// What copying the process may take, and again what asking the copy may.
uint64_t allowanceNs() {
  constexpr uint64_t LeastNs = 5'000'000;
  __uint128_t Ticks = readClock() - TheHeader->StartTicks;
  return LeastNs + (static_cast<uint64_t>(Ticks * TheHeader->NsPerTickQ32 >> 32) / 100);
}

[[noreturn]] void answerInChild(AllocatorSample &Answer) {
  // Another thread may have held a lock when the copy was made.
  constexpr uint64_t WaitNs = 100'000'000;
  uint64_t CpuNs = allowanceNs();
  rlimit NoCore = {0, 0};
  sys(SYS_prlimit64, 0, RLIMIT_CORE, &NoCore, nullptr);
  if (dieAfter(CLOCK_PROCESS_CPUTIME_ID, CpuNs) && dieAfter(CLOCK_MONOTONIC, CpuNs + WaitNs)) {
    AllocatorSample Found = askGlibc();
    Answer = {0, Found.InUseBytes, Found.FreeBytes};
    store(Answer.Ticks, Found.Ticks);
  }
  for (;;)
    sys(SYS_exit_group, 0);
}

/// glibc visits every free block, which can take as long as the program did, and cannot be stopped
/// while it holds a lock. A copy of the process can be. It sends no SIGCHLD, and wait() ignores it.
AllocatorSample askGlibcInChild() {
  long Page =
      sys(SYS_mmap, nullptr, PageSize, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Page < 0)
    return {};
  auto *Shared = reinterpret_cast<AllocatorSample *>(Page);
  SignalsBlocked Blocked;
  long Child = sys(SYS_clone, CLONE_UNTRACED, nullptr);
  if (Child == 0)
    answerInChild(*Shared);
  if (Child > 0)
    sys(SYS_wait4, Child, nullptr, __WCLONE, nullptr);
  AllocatorSample Answer = *Shared;
  sys(SYS_munmap, Page, PageSize);
  return Answer;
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

void sampleAllocatorAtExit() {
  sampleWith([] {
    constexpr uint64_t SmallHeap = uint64_t{4} << 20;
    const layout::PageBytes &Pages = TheSamples->Walks[TheSamples->WholeHalf % 2].Bytes;
    if (Pages[static_cast<size_t>(layout::PageKind::Heap)] <= SmallHeap)
      return askGlibc();
    // Copying page tables cannot be stopped, so it is not begun where it would take too long.
    constexpr uint64_t NsPerPage = 100;
    return layout::sumOf(Pages) / PageSize * NsPerPage <= allowanceNs() ? askGlibcInChild()
                                                                        : AllocatorSample{};
  });
}

} // namespace tally::rt
