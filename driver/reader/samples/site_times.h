// Divides a path's time among the call sites that lead to it.

#ifndef TALLY_DRIVER_READER_SAMPLES_SITE_TIMES_H
#define TALLY_DRIVER_READER_SAMPLES_SITE_TIMES_H

#include "driver/model/profile.h"

namespace tally::reader {

struct SiteSamples {
  uint64_t CpuNs = 0;
  uint64_t BlockedNs = 0;
};

/// By caller, callee and site.
using SamplesBySite =
    llvm::DenseMap<std::tuple<model::PathId, model::PathId, model::SiteId>, SiteSamples>;

/// What samples do not explain is shared by the numbers of calls.
void settleSiteTimes(const SamplesBySite &Seen, model::Thread &Thread);

} // namespace tally::reader

#endif
