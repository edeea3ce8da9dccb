// Records and reports a crash, and then lets it end the process as it would have.
//
// The handler stands only where a signal has its default action, so the program's handlers and a
// sanitizer's are never displaced.

#ifndef TALLY_RT_CRASH_H
#define TALLY_RT_CRASH_H

namespace tally::rt {

/// Calls libc.
void catchCrashes();
/// Puts the default actions back, and takes away the thread's signal stack, for a program that is
/// about to look at them. Calls libc.
void stopCatchingCrashes();

} // namespace tally::rt

#endif
