// What TALLY_LATENCY recorded of a process.

#ifndef TALLY_DRIVER_MODEL_LATENCY_H
#define TALLY_DRIVER_MODEL_LATENCY_H

#include "driver/model/profile.h"

namespace tally::model {

/// The calls that took about the same time.
struct DurationCount {
  uint64_t Ns = 0;
  uint64_t Calls = 0;
};

struct SlowCall {
  uint64_t Ns = 0;
  uint64_t StartNs = 0; // since its process started
  int32_t Pid = 0;
  int32_t Rank = -1;
  int32_t Tid = 0;
  std::string Thread;           // its name
  std::vector<FunctionId> Path; // from the function itself down to where it spent much of its time
  uint64_t PathNs = 0;          // the time in the last of those, with its callees
  bool IsEstimated = false;     // that time is
};

/// The calls of one function or region.
struct Latency {
  FunctionId Fn = Unprobed;
  uint64_t TotalNs = 0;
  std::vector<DurationCount> Durations; // the shortest first
  std::vector<SlowCall> Slowest;        // the slowest first
};

struct LatencyName {
  llvm::StringRef Name; // interned
  bool IsMatched = false;
};

struct LatencyLog {
  std::vector<Latency> Functions;
  std::vector<LatencyName> Names;
  /// Those whose calls were suspended by a fiber switch, which stops their timers.
  std::vector<FunctionId> Suspended;
  bool WasCrowded = false; // some calls are missing
};

} // namespace tally::model

#endif
