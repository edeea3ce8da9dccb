// See signal_stacks.h.

#include "rt/calls/signal_stacks.h"

#include "rt/calls/threads.h"
#include "rt/os/system.h"

#include <iterator>
#include <sys/mman.h>
#include <utility>

namespace tally::rt {
namespace {

/// It takes address space only, but for the top.
constexpr size_t StackBytes = size_t{256} << 10;
constexpr size_t GuardBytes = LargestPageSize;

/// Threads beyond this many get none. The kernel limits a process's mappings and its address space,
/// and the program needs both for its own threads.
constexpr size_t MaxStacks = 1024;

bool StacksAreWanted;
bool SamplesWantStacks;
bool MayCover = true;
TALLY_THREAD_LOCAL char *Lent;
TALLY_THREAD_LOCAL size_t LentIndex;
TALLY_THREAD_LOCAL stack_t Covered = NoSignalStack;

/// A bit for each stack that is lent.
uint64_t Taken[MaxStacks / 64];
/// The stacks lie in mappings of 1, 2, 4... stacks, each above one guard page.
char *Slabs[11];
static_assert(size_t{1} << std::size(Slabs) > MaxStacks);

char *stackAt(size_t Index) {
  unsigned Slab = 63 - __builtin_clzll(Index + 1);
  size_t Bytes = GuardBytes + (StackBytes << Slab);
  if (char *New = load(Slabs[Slab]) ? nullptr : static_cast<char *>(mapMemory(Bytes))) {
    sys(SYS_mprotect, New, GuardBytes, PROT_NONE);
    // Else the kernel may join it to the mapping above, which would then look like a stack too.
    sys(SYS_madvise, New + GuardBytes, Bytes - GuardBytes, MADV_NOHUGEPAGE);
    if (!replace(Slabs[Slab], nullptr, New))
      sys(SYS_munmap, New, Bytes);
  }
  char *Start = load(Slabs[Slab]);
  return Start ? Start + GuardBytes + ((Index + 1 - (size_t{1} << Slab)) * StackBytes) : nullptr;
}

void giveStackUp(size_t Index) {
  __atomic_fetch_and(&Taken[Index / 64], ~(uint64_t{1} << Index % 64), __ATOMIC_RELEASE);
}

/// Null if there is none to be had.
char *takeStack(size_t &Index) {
  for (uint64_t &Bits : Taken) {
    for (uint64_t Old = load(Bits); Old != UINT64_MAX; Old = load(Bits)) {
      Index = ((&Bits - Taken) * 64) + __builtin_ctzll(~Old);
      if (!replace(Bits, Old, Old | (Old + 1)))
        continue;
      char *Stack = stackAt(Index);
      if (!Stack)
        giveStackUp(Index);
      return Stack;
    }
  }
  return nullptr;
}

/// It covers a stack of the program's only for the sake of samples.
bool putInPlace(char *Stack) {
  stack_t New = {Stack, 0, StackBytes};
  stack_t Old = {};
  if (sys(SYS_sigaltstack, &New, &Old) != 0)
    return false;
  if (isInUse(Old) && !(load(SamplesWantStacks) && MayCover)) {
    sys(SYS_sigaltstack, &Old, nullptr);
    return false;
  }
  Covered = isInUse(Old) ? Old : NoSignalStack;
  return true;
}

} // namespace

void wantSignalStacks(bool AreWanted) { store(StacksAreWanted, AreWanted); }

void wantSignalStacksForSamples(bool AreWanted) { store(SamplesWantStacks, AreWanted); }
bool signalStacksAreWanted() { return load(StacksAreWanted) || load(SamplesWantStacks); }
void neverCoverSignalStacks() { MayCover = false; }

void lendSignalStack() {
  char *Stack = signalStacksAreWanted() && !Lent ? takeStack(LentIndex) : nullptr;
  if (!Stack)
    return;
  SignalsBlocked Blocked;
  if (putInPlace(Stack))
    Lent = Stack;
  else
    giveStackUp(LentIndex);
}

void takeSignalStackBack() {
  stack_t Old = {};
  // It fails while a handler is running there.
  if (!Lent || sys(SYS_sigaltstack, &Covered, &Old) != 0)
    return;
  Covered = NoSignalStack;
  char *Stack = std::exchange(Lent, nullptr);
  if (Old.ss_sp == Stack)
    return giveStackUp(LentIndex);
  // Whoever put another in its place may yet put this one back, so it is given to nobody else.
  if (isInUse(Old))
    sys(SYS_sigaltstack, &Old, nullptr);
}

void replaceSignalStack() {
  Covered = NoSignalStack;
  // The thread keeps its own, which the return from a handler may put back.
  if (Lent)
    putInPlace(Lent);
  else
    lendSignalStack();
}

void uncoverSignalStack() {
  if (isInUse(Covered))
    sys(SYS_sigaltstack, &Covered, nullptr);
}

bool isOnCoveredSignalStack() {
  return holds(Covered, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
}

stack_t lentSignalStack() { return Lent ? stack_t{Lent, 0, StackBytes} : NoSignalStack; }
stack_t &coveredSignalStack() { return Covered; }

bool isLentSignalStack(const void *Stack) { return Stack && Stack == Lent; }

size_t lentBytesAbove(uintptr_t Address) {
  uintptr_t Below = Address - reinterpret_cast<uintptr_t>(Lent);
  return Lent && Below < StackBytes ? StackBytes - Below : 0;
}

bool runOnSpareStack(void (*Work)(void *), void *Argument) {
  struct Job {
    void (*Work)(void *);
    void *Argument;
    uint64_t Mask;
  } Given = {Work, Argument, 0};
  auto *Stack = static_cast<char *>(mapMemory(StackBytes));
  if (!Stack)
    return false;
  // Off the alternate stack, the kernel would start a handler at its top, over the caller's frames.
  // So no signal may come while the thread has one.
  auto RunWithoutAlternateStack = [](void *Same) {
    const Job &Mine = *static_cast<Job *>(Same);
    stack_t Old = NoSignalStack;
    sys(SYS_sigaltstack, &NoSignalStack, &Old);
    changeMask(SIG_SETMASK, Mine.Mask | SignalsBlocked::AllButFaults);
    Mine.Work(Mine.Argument);
    changeMask(SIG_SETMASK, UINT64_MAX);
    sys(SYS_sigaltstack, &Old, nullptr);
  };
  Given.Mask = changeMask(SIG_SETMASK, UINT64_MAX);
  callOnStack(Stack + StackBytes, RunWithoutAlternateStack, &Given);
  changeMask(SIG_SETMASK, Given.Mask);
  sys(SYS_munmap, Stack, StackBytes);
  return true;
}

} // namespace tally::rt
