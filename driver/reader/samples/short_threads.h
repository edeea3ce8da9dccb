// A thread without nodes may end before its first sample. Other short threads that were started
// with the same function then say where its time has gone.

#ifndef TALLY_DRIVER_READER_SAMPLES_SHORT_THREADS_H
#define TALLY_DRIVER_READER_SAMPLES_SHORT_THREADS_H

#include "rt/format/list_walk.h"
#include "rt/format/samples.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"

namespace tally::reader {

class ShortThreads {
public:
  using CpuByStack = std::vector<std::pair<const layout::StackFrame *, uint64_t>>;

  explicit ShortThreads(const Image &Records) : Records(Records) {}

  /// Divides the time of a thread that has no sample. Failing others, Start gets it all.
  CpuByStack divide(const layout::StackFrame *Start, uint64_t CpuNs);

private:
  void collect();

  const Image &Records;
  bool IsCollected = false;
  /// The number of samples, by a thread's function and then by stack.
  llvm::DenseMap<const layout::StackFrame *, llvm::MapVector<const layout::StackFrame *, uint64_t>>
      Samples;
};

} // namespace tally::reader

#endif
