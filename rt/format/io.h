// The records of TALLY_IO. They hold the names of files and never their contents.
//
//   Header::Sections ─► IoRecording
//   Thread::Sections ─► ThreadIo ─► IoAccount...      one for each file and origin

#ifndef TALLY_RT_FORMAT_IO_H
#define TALLY_RT_FORMAT_IO_H

#include "rt/format/origins.h"

namespace tally::layout {

// A name that starts with neither of these, nor with a slash, is the kernel's for some other kind
// of descriptor, such as "anon_inode:[eventfd]".
constexpr std::string_view SocketPrefix = "socket:";
constexpr std::string_view PipePrefix = "pipe:";

struct IoAccount {
  IoAccount *Previous;
  IoAccount *Siblings[2]; // the links of the runtime's lookup tree
  AccountKey Key;
  Origin From;
  uint64_t Reads; // calls, whether or not they failed
  uint64_t Writes;
  uint64_t Syncs;
  uint64_t BytesRead;
  uint64_t BytesWritten;
  uint64_t Ticks;
  uint64_t Errors;
  uint64_t WouldBlock; // the errors that were EAGAIN

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Reads, Writes, Syncs, BytesRead, BytesWritten, Ticks, Errors, WouldBlock);
    Sort.others(Previous, Siblings, Key, From);
  }
};

/// Among a thread's sections.
struct ThreadIo {
  static constexpr SectionKind Is = SectionKind::ThreadIo;
  Section Head;
  IoAccount *Newest;
  IoAccount *ByKey; // runtime
};

/// Among the header's sections, if I/O was recorded.
struct IoRecording {
  static constexpr SectionKind Is = SectionKind::IoRecording;
  Section Head;
};

static_assert(sizeof(IoAccount) == 152 && sizeof(ThreadIo) == 32);

} // namespace tally::layout

#endif
