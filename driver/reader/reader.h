// Reads profiles into the model. Whatever their bytes are, the model is consistent, and time and
// memory stay in proportion to their size.

#ifndef TALLY_DRIVER_READER_READER_H
#define TALLY_DRIVER_READER_READER_H

#include "driver/model/profile.h"
#include "driver/reader/decode/process_reader.h"
#include "driver/reader/runs/snapshots.h"

namespace tally::reader {

/// How many paths a view that can do with pooled ones reads whole: some 50 MB of them.
constexpr size_t UsualWholePaths = 250'000;

struct ReadOptions : DecodeOptions {
  /// Past this many paths, those of further processes are pooled; see path_pool.h.
  size_t WholePaths = SIZE_MAX;
  bool ReadsStaticData = false; // from the binaries that the processes loaded
  bool ShowsProgress = false;
  bool ReadsLines = false;                   // from the debug information of sampled binaries
  std::vector<std::string> OnlyThreads = {}; // see model::isThreadNamed(); empty for all
  /// Without ReadsLines, only hot functions get lines. Most profiles have none, and then no debug
  /// information is read.
  bool ReadsHotLines = false;
};

/// A profile, with what it takes to read its processes again.
class Reading {
public:
  /// Whole has no processes if no file could be read. A file that is selected twice counts once.
  Reading(const Selection &Chosen, const ReadOptions &How);

  /// A function that reads a pooled process again, by its index, and gives nothing if its file has
  /// gone. A running process may add functions to Whole's catalog that way, but no id changes.
  auto rereader() {
    return [this](size_t Index) { return read(Taken[Index]).Read; };
  }

  model::Profile Whole;

private:
  struct Outcome {
    std::optional<model::Process> Read;
    std::vector<Problem> Losses;
    bool IsFinal = false; // or else it has yet to be read with the catalog to itself
  };

  Outcome read(const Source &One, NewStrings *Shared = nullptr);
  std::vector<Outcome> readBatch(llvm::ArrayRef<Source> Batch, llvm::ArrayRef<Source> Later);

  ReadOptions How;
  RunInterval Within;
  ElfSymbols Symbols;
  std::vector<Source> Taken; // one for each of Whole's processes
};

} // namespace tally::reader

#endif
