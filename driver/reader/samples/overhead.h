// What a thread's probes took of its CPU time, given what they would take at their best.
//
// The runtime rehearses a call with warm caches and trained branches. Real calls come near that
// only in a program that does little else. The more else it does, the more each one costs: about
// half as much again in an interpreter or a database. The curve here has that shape, and its factor
// is fitted to real programs; docs/performance.md says how well it does.

#ifndef TALLY_DRIVER_READER_SAMPLES_OVERHEAD_H
#define TALLY_DRIVER_READER_SAMPLES_OVERHEAD_H

#include <algorithm>
#include <cstdint>

namespace tally::reader {

inline uint64_t likelyOverheadNs(uint64_t RehearsedNs, uint64_t CpuNs) {
  double ColdNs = 1.5 * static_cast<double>(RehearsedNs);
  double Share = ColdNs / std::max(static_cast<double>(CpuNs) + ColdNs, 1.0);
  return std::max(RehearsedNs, static_cast<uint64_t>(Share * static_cast<double>(CpuNs)));
}

} // namespace tally::reader

#endif
