// What makes a line stand out. Its function has at least as much time, so the reader can tell by
// the same rule which functions' lines are worth looking up.

#ifndef TALLY_DRIVER_MODEL_HOT_H
#define TALLY_DRIVER_MODEL_HOT_H

#include <cstdint>

namespace tally::model {

inline bool isHot(uint64_t CpuNs, uint64_t WholeCpuNs) {
  constexpr uint64_t TooFewSamplesNs = 200'000'000;
  constexpr double LeastShare = 0.4;
  return WholeCpuNs >= TooFewSamplesNs &&
         static_cast<double>(CpuNs) >= LeastShare * static_cast<double>(WholeCpuNs);
}

} // namespace tally::model

#endif
