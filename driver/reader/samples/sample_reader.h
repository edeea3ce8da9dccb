// Reads the samples of one profile into its threads.

#ifndef TALLY_DRIVER_READER_SAMPLES_SAMPLE_READER_H
#define TALLY_DRIVER_READER_SAMPLES_SAMPLE_READER_H

#include "driver/reader/decode/process_reader.h"
#include "driver/reader/decode/thread_reader.h"
#include "driver/reader/samples/shared_totals.h"
#include "driver/reader/samples/short_threads.h"
#include "driver/reader/samples/stack_paths.h"
#include "driver/reader/samples/unseen_time.h"

namespace tally::reader {

/// A sample whose nodes have been found.
struct Sample {
  model::PathId Position = 0;
  model::PathId Caller = 0;
  model::SiteId From = model::NoSite;
  const layout::StackFrame *Stack = nullptr;
  uint64_t CpuNs = 0;
  uint64_t CpuSamples = 0;
  uint64_t BlockedNs = 0;
  uint64_t StalledNs = 0;
  const layout::HeapAccount *Heap = nullptr;
};

class SampleReader {
public:
  SampleReader(const Image &Records, ThreadReader &Threads, SampledBinaries &Binaries,
               CatalogAccess &Code);

  /// Into is what Threads has just made of Record and Figures. It gains CPU figures, and a path
  /// with LacksCount for each stack that has no node. The counts of light probes
  /// are then joined with those paths.
  void read(const layout::Thread &Record, const ThreadFigures<std::vector> &Figures,
            const DecodeOptions &How, model::Thread &Into);
  /// Into has all its threads.
  void complete(model::Process &Into) const;

  FrameReader &frames() { return Frames; }
  bool isDamaged() const { return Lists.isDamaged() || Frames.isDamaged(); }

private:
  std::vector<Sample> readSamples(const layout::ThreadTimes &Own,
                                  const ThreadFigures<std::vector> &Figures,
                                  const model::Thread &Thread);
  void addTimes(const layout::ThreadTimes &Own, llvm::ArrayRef<Sample> Samples,
                const ThreadFigures<std::vector> &Figures, model::Thread &Into);
  void findLastPath(const layout::ThreadTimes &Own, const ThreadFigures<std::vector> &Figures,
                    StackPaths &Tree, model::Thread &Into);
  SharedTime sharedTimeOf(const layout::StackShares &Shares, llvm::ArrayRef<Sample> Samples,
                          llvm::ArrayRef<model::Path> Paths);

  const Image &Records;
  ThreadReader &Threads;
  CatalogAccess &Code;
  ListWalk Lists;
  FrameReader Frames;
  const layout::Sampling *Process; // null if it was not sampled
  bool KeepsHits;
  bool HasLightCode;
  CallingFrames LightCallers; // of the thread that is being read
  /// Stacks share frames, so a damaged file could describe far more paths than it has bytes.
  uint64_t PathsLeft;
  ShortThreads Unsampled;
  Experience Known;
  uint64_t SharedSamples; // of all threads, like the next
  uint64_t AllCpuNs;
};

/// Calls Visit at least once with each address in the profile's stacks.
void forEachSampledAddress(const Image &Records,
                           llvm::function_ref<void(const layout::SampledObject &, uint64_t)> Visit);

} // namespace tally::reader

#endif
