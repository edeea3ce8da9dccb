// Adds marks to the file of a process's snapshots, which SnapshotsHeader describes. The process and
// `tally snapshot` both do so, under a lock.

#ifndef TALLY_RT_FORMAT_SNAPSHOT_FILE_H
#define TALLY_RT_FORMAT_SNAPSHOT_FILE_H

#include "rt/format/snapshots.h"

#include <cerrno>

namespace tally {

/// What precedes SnapshotsExtension in the path of a profile's snapshots.
constexpr std::string_view snapshotsStem(std::string_view ProfilePath) {
  constexpr std::string_view Extension = ".tally";
  size_t Stem = ProfilePath.size() - Extension.size();
  // Comparing views would call memcmp, which the runtime's core may not.
  for (size_t I = 0; I < Extension.size(); ++I)
    if (ProfilePath.size() < Extension.size() || ProfilePath[Stem + I] != Extension[I])
      return ProfilePath;
  return {ProfilePath.data(), Stem};
}

// Errors that no system call gives.
constexpr long SnapshotsAreFull = -10000;
constexpr long SnapshotsAreDamaged = -10001;

/// How long to wait for the lock. Some file systems have none, and there it goes without.
constexpr int SnapshotLockMilliseconds = 2000;

/// File is open and locked. It has a Size and a SizeLimit, past which a write would raise SIGXFSZ,
/// and read(), write() and truncate(), which return what their system calls do, or a negated error.
template <typename File> class SnapshotWriter {
public:
  /// Reset is the process's last, if any: a later one would replace it in the profile. Returns 0,
  /// one of the errors above or a negated error number, and adds nothing unless it adds all.
  static long add(const File &To, const layout::Mark &Taken, const layout::Mark *Reset) {
    SnapshotWriter Writer(To);
    long Error = Writer.readHeader(Taken.StartUnixNs);
    return Error != 0 ? Error : Writer.append(Taken, Reset);
  }

private:
  explicit SnapshotWriter(const File &To) : To(To) {}

  long readHeader(uint64_t StartUnixNs) {
    if (To.Size != 0) {
      To.read(&Head, sizeof(Head), 0);
      bool IsOwn = Head.StartUnixNs == StartUnixNs;
      if (IsOwn && isIntact(Head) && Head.FileBytes <= To.Size)
        return 0;
      // Only what an earlier process of the same name has left, in either format, may go.
      if (IsOwn || (!isIntact(Head) && Head.Magic != layout::MarkMagic))
        return SnapshotsAreDamaged;
    }
    Head = {layout::SnapshotsMagic, StartUnixNs, sizeof(Head), 0, 0, 0};
    long Error = sizeof(Head) <= To.SizeLimit ? writeHeader() : -EFBIG;
    return Error != 0 ? Error : To.truncate(sizeof(Head));
  }

  long append(const layout::Mark &Taken, const layout::Mark *Reset) {
    if (Reset && Reset->Ticks == Head.LastResetTicks)
      Reset = nullptr;
    uint64_t OldEnd = Head.FileBytes;
    uint64_t Start = OldEnd + (Reset ? sizeOf(*Reset) + sizeof(uint64_t) : 0);
    Head.FileBytes = Start + sizeOf(Taken) + sizeof(uint64_t);
    if (++Head.SnapshotCount > layout::MaxSnapshots ||
        Head.FileBytes > layout::MaxSnapshotFileBytes)
      return SnapshotsAreFull;
    if (Head.FileBytes > To.SizeLimit)
      return -EFBIG;
    if (Reset)
      Head.LastResetTicks = Reset->Ticks;
    long Error = Reset ? writeMark(*Reset, OldEnd) : 0;
    Error = Error != 0 ? Error : writeMark(Taken, Start);
    Error = Error != 0 ? Error : writeHeader();
    if (Error != 0)
      To.truncate(OldEnd);
    return Error;
  }

  long writeHeader() {
    Head.Checksum = checksumOf(Head);
    return write(&Head, sizeof(Head), 0);
  }

  long writeMark(const layout::Mark &Taken, uint64_t At) const {
    uint64_t Checksum = hashWords(&Taken, sizeOf(Taken));
    long Error = write(&Taken, sizeOf(Taken), At);
    return Error != 0 ? Error : write(&Checksum, sizeof(Checksum), At + sizeOf(Taken));
  }

  long write(const void *Bytes, uint64_t Size, uint64_t At) const {
    for (uint64_t Done = 0; Done < Size;) {
      long Written = To.write(static_cast<const char *>(Bytes) + Done, Size - Done, At + Done);
      if (Written <= 0)
        return Written < 0 ? Written : -ENOSPC;
      Done += Written;
    }
    return 0;
  }

  const File &To;
  layout::SnapshotsHeader Head = {};
};

} // namespace tally

#endif
