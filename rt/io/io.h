// TALLY_IO: counts and times the calls that move bytes or sync them, by file and by origin.
//
// libc's functions are rebound to wrappers. Its own streams do not call those, so their tables of
// operations get wrappers too. No wrapper looks at the bytes, or changes errno.

#ifndef TALLY_RT_IO_IO_H
#define TALLY_RT_IO_IO_H

namespace tally::rt {

/// Warns if I/O cannot be recorded. Calls libc.
void startIoRecording();
/// For a forked child, once it has its own records.
void resumeIoRecordingInChild();

} // namespace tally::rt

#endif
