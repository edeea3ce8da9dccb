// The life of a profiled process: its start, its forks and its exit.

#ifndef TALLY_RT_PROCESS_H
#define TALLY_RT_PROCESS_H

#include "rt/layout.h"
#include "rt/system.h"
#include "rt/threads.h"

namespace tally::rt {

/// The kernel zeroes this page in a child, even one made by _Fork or a raw system call.
struct alignas(LargestPageSize) ForkCanary {
  bool IsOwnProcess;
};
[[gnu::visibility("hidden")]] extern ForkCanary Canary;

/// Starts the runtime or attaches the thread, as needed. Null if nothing can be recorded.
layout::Thread *findThreadSlowly();

inline layout::Thread *currentThread() {
  layout::Thread *Me = ThisThread;
  return __builtin_expect(Me && Canary.IsOwnProcess, true) ? Me : findThreadSlowly();
}

/// Calls libc, and records nothing of the program's code that libc calls in turn.
template <typename Callable> void callLibcMuted(Callable Work) {
  layout::Slot *SavedPosition = Position;
  layout::Thread *Me = ThisThread;
  IsMuted = true;
  ThisThread = nullptr;
  Position = &Nowhere;
  callLibc(Work);
  Position = SavedPosition;
  ThisThread = Me;
  IsMuted = false;
}

/// False in a child that still has its parent's records, as that of vfork does.
bool ownsProfile();
/// Brings the file up to date, as the process is likely to end. Safe in a signal handler.
void noteLastWords();

/// Comes before a call of a native function that has a role.
void prepareFor(layout::Thread &Me, layout::Role Does);

} // namespace tally::rt

#endif
