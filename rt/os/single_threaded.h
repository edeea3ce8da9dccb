// Whether the process has only ever had one thread, so that atomic instructions can be spared.

#ifndef TALLY_RT_OS_SINGLE_THREADED_H
#define TALLY_RT_OS_SINGLE_THREADED_H

namespace tally::rt {

[[gnu::weak,
  gnu::visibility("default")]] extern char LibcHasOneThread asm("__libc_single_threaded");

/// Before version 2.32 glibc does not tell, and the answer is always no.
inline bool isSingleThreaded() { return &LibcHasOneThread != nullptr && LibcHasOneThread != 0; }

} // namespace tally::rt

#endif
