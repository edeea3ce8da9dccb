// A mark: what a profile's counters held at one moment. A snapshot is a mark in a file beside the
// profile, and a reset is one in the profile itself.
//
// Records never move, so a mark names a counter by its offset and holds nothing else of it. It
// means nothing without its profile, and cannot be taken for one.

#ifndef TALLY_RT_FORMAT_SNAPSHOTS_H
#define TALLY_RT_FORMAT_SNAPSHOTS_H

#include "rt/format/hash.h"
#include "rt/format/section_kinds.h"

#include <string_view>

namespace tally::layout {

constexpr uint64_t MarkMagic = 0x314b52414d4c5489;      // "\x89TLMARK1"
constexpr uint64_t SnapshotsMagic = 0x3250414e534c5489; // "\x89TLSNAP2"
constexpr std::string_view SnapshotsExtension = ".snapshots";
constexpr std::string_view DefaultSnapshotName = "snapshot";

// For each process.
constexpr uint32_t MaxSnapshots = 1000;
constexpr uint64_t MaxSnapshotFileBytes = uint64_t{256} << 20;
constexpr std::string_view SnapshotLimits = "a process may have 1,000 snapshots, of 256 MiB in all";
constexpr size_t MaxSnapshotNameBytes = 128;

enum class MarkKind : uint32_t { FromInside, FromOutside, Reset };

struct MarkEntry {
  uint64_t Offset;
  uint64_t Value;
};

/// Count entries follow it, in the order of their offsets. A counter that has none was zero.
struct Mark {
  uint64_t Magic;
  uint64_t StartUnixNs; // of its process, which tells it from an earlier one of that name
  uint64_t Ticks;
  uint64_t UnixNs;
  uint64_t Count;
  MarkKind Kind;
  uint32_t NameSize;
  char Name[MaxSnapshotNameBytes];
};

/// Starts a file of snapshots. Marks follow it, each with the hashWords() of its bytes after it.
/// It is rewritten once a new mark is whole, so a kill leaves only spare bytes beyond FileBytes,
/// and a shorter file is known to be truncated. Format 1 had bare marks and nothing else.
struct SnapshotsHeader {
  uint64_t Magic;
  uint64_t StartUnixNs; // of its process
  uint64_t FileBytes;
  uint64_t SnapshotCount;
  uint64_t LastResetTicks;
  uint64_t Checksum; // of the fields above
};

inline uint64_t checksumOf(const SnapshotsHeader &Head) {
  return hashWords(&Head, offsetof(SnapshotsHeader, Checksum));
}
inline bool isIntact(const SnapshotsHeader &Head) {
  return Head.Magic == SnapshotsMagic && Head.Checksum == checksumOf(Head);
}

/// Among the header's sections. A reset fills in the other half and then turns Current over, so a
/// kill leaves one of them whole.
struct LastReset {
  static constexpr SectionKind Is = SectionKind::LastReset;
  Section Head;
  Mark *Halves[2];
  uint64_t Capacities[2]; // runtime
  uint64_t Current;       // rises by one with each reset
};

static_assert(sizeof(Mark) == 176 && sizeof(LastReset) == 56 && sizeof(SnapshotsHeader) == 48);

constexpr uint64_t sizeOf(const Mark &Taken) {
  return sizeof(Mark) + (Taken.Count * sizeof(MarkEntry));
}
constexpr uint64_t nsSinceStart(const Header &Profile, uint64_t Ticks) {
  uint64_t Elapsed = Ticks > Profile.StartTicks ? Ticks - Profile.StartTicks : 0;
  return static_cast<uint64_t>(__uint128_t{Elapsed} * Profile.NsPerTickQ32 >> 32);
}
inline MarkEntry *entriesOf(const Mark &Taken) {
  return reinterpret_cast<MarkEntry *>(const_cast<Mark *>(&Taken) + 1);
}
/// Whether it is a mark of that process, and all of it is within Room.
constexpr bool isWhole(const Mark &Taken, uint64_t StartUnixNs, uint64_t Room) {
  return Taken.Magic == MarkMagic && Taken.StartUnixNs == StartUnixNs &&
         Taken.NameSize <= MaxSnapshotNameBytes && Taken.Count <= Room / sizeof(MarkEntry) &&
         sizeOf(Taken) <= Room;
}

} // namespace tally::layout

#endif
