// Thread records: a thread gets one at its first probe, and gives it up when it ends.

#ifndef TALLY_RT_CALLS_THREADS_H
#define TALLY_RT_CALLS_THREADS_H

#include "rt/calls/moments.h"
#include "rt/format/light.h"
#include "rt/format/probes.h"
#include "rt/os/system.h"

namespace tally::rt {

// Probes need the position to be in static TLS, even in a library that is loaded late.
#define TALLY_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/// The slot through which the thread's innermost call came, or that call's own.
[[gnu::visibility("default")]] extern TALLY_THREAD_LOCAL layout::Slot *
    Position asm(TALLY_ABI_NAME(position));
/// Null before the first probe, and while the hooks are to take their slow case.
extern TALLY_THREAD_LOCAL layout::Thread *ThisThread;

/// Where light probes find the thread's area of counters; see layout::LightShift.
[[gnu::visibility("default")]] extern TALLY_THREAD_LOCAL
    uint64_t LightWord asm(TALLY_ABI_NAME(light_word));
/// The same for spare room, which their hooks try if the thread cannot get a longer area.
extern TALLY_THREAD_LOCAL uint64_t LightSpareWord asm("tallyLightSpareWord");
/// Sends the thread's next light probes to a hook, as clearing ThisThread does for the others.
inline void forgetLightPlaces() {
  store(LightWord, 0);
  store(LightSpareWord, 0);
}

/// Set while the thread works for Tally, so that the program's allocator, say, is not counted.
extern TALLY_THREAD_LOCAL bool IsMuted;

/// The kernel zeroes this page in a child, even one made by _Fork or a raw system call. The runtime
/// clears it too when it gives up on the profile. Either way no hook may trust the records.
struct alignas(LargestPageSize) ForkCanary {
  bool IsOwnProcess;
};
[[gnu::visibility("hidden")]] extern ForkCanary Canary;

/// The position of a thread that is in no node. Nothing is expected through it.
[[gnu::visibility("default")]] extern layout::Slot Nowhere asm(TALLY_ABI_NAME(nowhere));

/// Null if nothing can be recorded.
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
  forgetLightPlaces();
  callLibc(Work);
  Position = SavedPosition;
  ThisThread = Me;
  IsMuted = false;
}

/// False in a child that still has its parent's records, as that of vfork does.
bool ownsProfile();
/// Gives the calling thread a record. Null when memory has run out.
layout::Thread *attachThread();
/// From now on, the end of each thread that is attached is noticed. Calls libc.
void watchForThreadEnds();
void forgetThreadsInChild();

/// Brings the thread's name and the process's last sign of life up to date.
void noteSignsOfLife(layout::Thread &Me);
/// Brings the name and the last position of each thread that still runs up to date.
void noteLiveThreads();

/// Another thread's position, or null if it has ended.
layout::Slot *peekPosition(layout::Thread &Other);

} // namespace tally::rt

#endif
