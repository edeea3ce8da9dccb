// Lets the program run on when the pages of its profile are taken away: because the file was
// truncated or written over, or because its disk has no block for one.
//
// Frames hold addresses of records, so the mapping cannot go. Private zeroes take its place, which
// probes can write to harmlessly, and the hooks record nothing from then on. A thread that is
// inside the runtime at that instant finds null where it expects a record. Its loads and stores are
// sent to spare memory until it is out, so that it gives back its locks and signal mask as usual.
// So a loop over records must end though its bound turns to zero: it compares with <, not with !=.

#ifndef TALLY_RT_PROCESS_LOST_PROFILE_H
#define TALLY_RT_PROCESS_LOST_PROFILE_H

#include <csignal>
#include <ucontext.h>

namespace tally::rt {

/// For each new profile, a forked child's too.
void guardProfile();

/// For each of the watcher's rounds. A file that is written over need not fault, but its stamp
/// is then wrong. Returns false if the profile is lost.
bool stampProfile();
/// The same check for any thread, as before the last words.
bool isProfileIntact();

/// For each hook that finds nothing being recorded any more.
void giveUpRecord();

/// Says once that the profile is lost, if it is. The watcher leaves this to the program's threads.
void warnOfLostProfile();

/// For the handler of SIGBUS and SIGSEGV, on any thread. Returns true if the fault came of losing
/// the profile, and the thread can go on.
bool recoverFromLostProfile(const siginfo_t &Fault, ucontext_t &Context);

} // namespace tally::rt

#endif
