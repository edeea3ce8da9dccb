// Who wrote a profile, and which job and rank that makes it.

#ifndef TALLY_DRIVER_READER_RUNS_ORIGIN_H
#define TALLY_DRIVER_READER_RUNS_ORIGIN_H

#include "rt/format/about.h"
#include "rt/format/image.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace tally::reader {

/// What a header says about the run that its file belongs to.
struct Origin {
  std::string Path;
  std::string RunName;
  uint64_t BootHash = 0;
  uint64_t StartUnixNs = 0;
  int32_t Pid = 0;
  std::array<layout::ProcessId, layout::MaxLineage> Lineage = {};
  int32_t Rank = -1; // which may be inherited
  layout::JobPlace Place = {};
  uint64_t Bytes = 0;
  std::optional<llvm::sys::fs::UniqueID> Identity = std::nullopt; // none within a pack
  uint64_t Launch = 0; // these two as in layout::JobFamily
  bool IsSpawned = false;
  bool LacksLiveCopy = false; // see ProfileFile
  uint64_t Ticks = 0;         // from ticksOfRun()
};

inline uint64_t ticksOfRun(const layout::Header &Profile) {
  return Profile.LastAliveTicks - std::min(Profile.StartTicks, Profile.LastAliveTicks);
}

Origin originOf(const Image &Records, const std::string &Path);

/// Names a process among those of all machines.
using ProcessKey = std::tuple<uint64_t, uint64_t, uint64_t>;
inline ProcessKey keyOf(const Origin &File, layout::ProcessId Id) {
  return {File.BootHash, Id.Pid, Id.StartTime};
}

struct Standing {
  uint32_t Job = 0;      // counts from 1; 0 outside any
  int32_t Rank = -1;     // or -1 for a process that only inherited its variables
  int32_t FirstRank = 0; // of its MPI_COMM_WORLD, where spawned ranks follow those of their job
};

/// One for each of Files.
std::vector<Standing> settleJobs(llvm::ArrayRef<const Origin *> Files);

} // namespace tally::reader

#endif
