// Reads what TALLY_LOCKS, TALLY_IO and TALLY_LATENCY recorded. A running process may be changing
// the records, so each is copied first.

#ifndef TALLY_DRIVER_READER_EXTRAS_EXTRAS_H
#define TALLY_DRIVER_READER_EXTRAS_EXTRAS_H

#include "driver/model/origin.h"
#include "driver/reader/decode/thread_reader.h"
#include "driver/reader/samples/frames.h"
#include "rt/format/origins.h"

namespace tally::reader {

/// What the three readers share.
struct ExtrasReader {
  /// Held is null, or a node that the thread was in at a later moment. The origin then ends at the
  /// last call that was still open.
  model::Origin originOf(const layout::Origin &From, const layout::Node *Held = nullptr);
  /// The same with the native function that was called, such as fwrite, at its end.
  model::Origin originWithCallee(const layout::Origin &From);
  /// The functions from Outermost down to Innermost, or the last few dozen of them.
  std::vector<model::FunctionId> framesBetween(const layout::Node *Outermost,
                                               const layout::Node *Innermost, bool &IsCut);
  std::string nameOf(const layout::Thread &Record) const;
  uint64_t toNs(uint64_t Ticks) const;

  const Image &Records;
  llvm::ArrayRef<const layout::Thread *> Threads;
  ThreadReader &Functions;
  FrameReader &Frames;
  CatalogAccess &Code;
  model::Process &Into; // it has its threads and its wall time
};

// These give false if a record made no sense and was left out.
bool readLocks(ExtrasReader &Shared);
bool readIo(ExtrasReader &Shared);
bool readLatencies(ExtrasReader &Shared);

/// Visits each instruction and variable that those records name.
void forEachAddressInExtras(
    const Image &Records, llvm::function_ref<void(const layout::SampledObject &, uint64_t)> Visit);

} // namespace tally::reader

#endif
