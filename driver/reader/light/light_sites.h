// Gives times to the call sites of light probes.
//
// The paths say how long one function has spent in another. Where it calls that from several lines,
// the return addresses on the sampled stacks divide the time, and else the numbers of calls do.

#ifndef TALLY_DRIVER_READER_LIGHT_LIGHT_SITES_H
#define TALLY_DRIVER_READER_LIGHT_LIGHT_SITES_H

#include "driver/reader/samples/frames.h"

namespace tally::reader {

/// One call instruction and a function that it led to, on a thread's stacks.
struct SampledCall {
  const Frame *Caller = nullptr;
  const Frame *Callee = nullptr;
  uint64_t CpuNs = 0;
  uint64_t BlockedNs = 0;
};

void settleLightSiteTimes(llvm::ArrayRef<SampledCall> Seen, const CatalogAccess &Code,
                          model::Thread &Thread);

} // namespace tally::reader

#endif
