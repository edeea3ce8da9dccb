// The life of a profiled process: its start, its forks and its exit.

#ifndef TALLY_RT_PROCESS_PROCESS_H
#define TALLY_RT_PROCESS_PROCESS_H

#include "rt/calls/threads.h"
#include "rt/format/layout.h"
#include "rt/os/system.h"

namespace tally::rt {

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

/// False if it cannot be told.
bool hasOnlyOneThread();
/// Has the hooks record nothing from now on. It may be called on the watcher.
void stopRecording();

/// Comes before any code's call of a function that has a role. If it returns true, endRole() must
/// follow should that call return.
bool beginRole(layout::Role Does);
void endRole(layout::Role Does);
/// The same for probed code's call, where no stand-in will see to it. The next hook ends the role.
void prepareFor(layout::Thread &Me, const layout::Function &Native);

} // namespace tally::rt

#endif
