// The record of a profile that has moved to shared memory while its process runs.
//
// The kernel writes a mapped file's changed pages to disk twice a minute, which for a large profile
// comes to many gigabytes a day. A file in /dev/shm is never written back, and outlives a kill too.
// So a long run goes on in a live copy there, and its own file is brought up to date now and then.
// The process goes back to the file as it ends. Whoever next finds the copy of one that was killed
// saves it.

#ifndef TALLY_RT_FORMAT_LIVE_COPY_H
#define TALLY_RT_FORMAT_LIVE_COPY_H

#include "rt/format/section_kinds.h"

namespace tally::layout {

constexpr char LiveCopyFolder[] = "/dev/shm";
constexpr char LiveCopyPrefix[] = "tally-";
/// Where the copy is if its process has given up root, and holds a descriptor of this folder. The
/// one around it keeps everybody else out.
constexpr char HeldCopiesGuard[] = "/dev/shm/tally.unprivileged";
constexpr char HeldCopiesFolder[] = "/dev/shm/tally.unprivileged/copies";

/// Among the header's sections, in the file and in its copy alike.
struct LiveCopy {
  static constexpr SectionKind Is = SectionKind::LiveCopy;
  Section Head;
  const Text *Path; // of the file
  /// These tell the file from a duplicate of it, which must not take the live copy away.
  uint64_t Device;
  uint64_t Inode;
  /// Set while the copy has more than the file. It is cleared in the file only after all the rest
  /// of that has been written.
  uint64_t FileIsBehind;
};

/// Follows a LiveCopy in its section. In older files none does, and the copy has the file's owner.
struct LiveCopyOwner {
  uint32_t User;
  uint32_t IsInHeldFolder;
};

static_assert(sizeof(LiveCopy) == 48 && sizeof(LiveCopyOwner) == 8);

template <typename Stream> void writeLiveCopyName(Stream &Out, const Header &Profile) {
  Out << LiveCopyPrefix << uint64_t{Profile.StartUnixNs} << "-"
      << static_cast<uint64_t>(Profile.Pid);
}

} // namespace tally::layout

#endif
