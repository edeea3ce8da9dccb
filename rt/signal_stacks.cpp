// See signal_stacks.h.

#include "rt/signal_stacks.h"

#include "rt/system.h"
#include "rt/threads.h"

#include <csignal>
#include <sys/mman.h>
#include <utility>

namespace tally::rt {
namespace {

/// The program's handlers run here too, if they ask for an alternate stack and the thread has no
/// other. It takes address space only, until one does.
constexpr size_t StackBytes = size_t{256} << 10;
constexpr size_t GuardBytes = LargestPageSize;

bool StacksAreWanted;
TALLY_THREAD_LOCAL char *Lent;
/// Those of ended threads, so that most threads start without mapping one.
char *Idle[64];

char *takeStack() {
  for (char *&Place : Idle)
    if (char *Found = load(Place); Found && replace(Place, Found, nullptr))
      return Found;
  auto *Guard = static_cast<char *>(mapMemory(GuardBytes + StackBytes));
  if (!Guard)
    return nullptr;
  sys(SYS_mprotect, Guard, GuardBytes, PROT_NONE);
  // Else the kernel may join it to the mapping above, which would then look like a stack too.
  sys(SYS_madvise, Guard + GuardBytes, StackBytes, MADV_NOHUGEPAGE);
  return Guard + GuardBytes;
}

void giveStackUp(char *Stack) {
  for (char *&Place : Idle)
    if (!load(Place) && replace(Place, nullptr, Stack))
      return;
  sys(SYS_munmap, Stack - GuardBytes, GuardBytes + StackBytes);
}

bool isInUse(const stack_t &Stack) { return (Stack.ss_flags & SS_DISABLE) == 0; }

} // namespace

void wantSignalStacks(bool AreWanted) { store(StacksAreWanted, AreWanted); }

void lendSignalStack() {
  char *Stack = load(StacksAreWanted) && !Lent ? takeStack() : nullptr;
  if (!Stack)
    return;
  stack_t New = {Stack, 0, StackBytes};
  stack_t Old = {};
  long Error = sys(SYS_sigaltstack, &New, &Old);
  if (Error == 0 && !isInUse(Old)) {
    Lent = Stack;
    return;
  }
  if (Error == 0)
    sys(SYS_sigaltstack, &Old, nullptr);
  giveStackUp(Stack);
}

void takeSignalStackBack() {
  stack_t None = {nullptr, SS_DISABLE, 0};
  stack_t Old = {};
  // It fails while a handler is running there.
  if (!Lent || sys(SYS_sigaltstack, &None, &Old) != 0)
    return;
  char *Stack = std::exchange(Lent, nullptr);
  if (Old.ss_sp == Stack)
    return giveStackUp(Stack);
  // Whoever put another in its place may yet put this one back, so it is given to nobody else.
  if (isInUse(Old))
    sys(SYS_sigaltstack, &Old, nullptr);
}

void runOnSpareStack(void (*Work)(void *), void *Argument) {
  if (char *Stack = takeStack())
    callOnStack(Stack + StackBytes, Work, Argument);
}

} // namespace tally::rt
