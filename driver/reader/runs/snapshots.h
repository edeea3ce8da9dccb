// Finds the snapshots of a run by their names, and narrows each profile to the interval between
// two.

#ifndef TALLY_DRIVER_READER_RUNS_SNAPSHOTS_H
#define TALLY_DRIVER_READER_RUNS_SNAPSHOTS_H

#include "driver/model/profile.h"
#include "driver/reader/runs/sources.h"
#include "rt/format/snapshots.h"

namespace tally::reader {

/// The snapshots of one process, up to the first that is damaged.
class SnapshotList {
public:
  static llvm::Expected<SnapshotList> read(const Source &One);

  struct Entry {
    std::string Label; // its name, and where several share that, "#" and which of them it is
    const layout::Mark *Taken;
  };
  /// Oldest first.
  llvm::ArrayRef<Entry> all() const { return Entries; }
  /// The one with that label, or else the last with that name. Null if there is none.
  const layout::Mark *find(llvm::StringRef Name) const;
  /// Null if the process had not reset its figures by then.
  const layout::Mark *resetBefore(const layout::Mark &Taken) const;
  /// Snapshots and resets alike, oldest first.
  std::vector<const layout::Mark *> marks() const;
  /// Set if marks are missing from the list, since their file is truncated or damaged.
  const std::optional<Problem> &damage() const { return Damage; }
  /// False for format 1.
  bool hasChecksums() const { return HasChecksums; }

private:
  /// Returns whether the file held whole marks up to its end.
  bool takeMarks(llvm::StringRef Rest, uint64_t StartUnixNs);

  std::optional<Problem> Damage;
  bool HasChecksums = true;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  std::vector<Entry> Entries;
  std::vector<const layout::Mark *> Resets;
};

/// An interval of a run. The times place the processes that lack one of its snapshots.
struct RunInterval {
  std::string From, To; // empty for the start and the end
  uint64_t FromUnixNs = UINT64_MAX;
  uint64_t ToUnixNs = 0;
};

/// Fails if no process has one of the two, or they are in the wrong order. Damaged files of
/// snapshots are added to Losses.
llvm::Expected<RunInterval> findInterval(llvm::ArrayRef<Source> Sources, const std::string &From,
                                         const std::string &To, std::vector<Problem> &Losses);

/// What Decode makes of the part of a profile that is within Wanted and after its last reset.
/// Nothing if the process did not live then.
llvm::Expected<std::optional<model::Process>>
readInterval(const Source &One, const Image &Records, bool IsLive, const RunInterval &Wanted,
             llvm::function_ref<model::Process(const Image &)> Decode);

} // namespace tally::reader

#endif
