// The profiles that a selection stands for, whether each is a file or a member of a pack.

#ifndef TALLY_DRIVER_READER_RUNS_SOURCES_H
#define TALLY_DRIVER_READER_RUNS_SOURCES_H

#include "driver/reader/merged/pack.h"
#include "driver/reader/runs/runs.h"

namespace tally::reader {

struct Source {
  Origin From;
  std::shared_ptr<const Pack> Within; // null for a file of its own
  const Pack::Member *Member = nullptr;
  Standing Place = {};
};

/// What one file holds.
struct Listing {
  std::vector<Source> Sources;
  std::vector<Problem> Losses;
};

/// Of a pack, it lists no more than MostMembers.
Listing listFile(const std::string &Path, size_t MostMembers = SIZE_MAX);

/// Ranks come first, in their order. A profile that is selected twice counts once.
Listing listSources(const Selection &Chosen);

/// Any thread may call it. The image lasts only while Use runs.
llvm::Error withImage(const Source &One, llvm::function_ref<void(const Image &, bool IsLive)> Use);

std::string snapshotsPath(llvm::StringRef Profile);
/// The file of snapshots that goes with the profile, or null if it has none.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> snapshotsOf(const Source &One);

/// Has the kernel start to fetch a profile that will soon be read.
void prefetch(const Source &One);

/// How many of the first Sources to work on at once, so that all cores are busy in little memory.
size_t batchSize(llvm::ArrayRef<Source> Sources);

} // namespace tally::reader

#endif
