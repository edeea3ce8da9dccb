// Finds, for each arrival in the ranks' logs, the partner that it had to wait for.

#ifndef TALLY_DRIVER_READER_WAITS_PARTNERS_H
#define TALLY_DRIVER_READER_WAITS_PARTNERS_H

#include "driver/model/arrivals.h"
#include "driver/model/profile.h"

namespace tally::reader {

struct Partner {
  static constexpr uint32_t Unknown = UINT32_MAX;

  uint32_t Process = Unknown; // an index
  uint32_t Arrival = 0;       // an index into its log
  float WaitNs = 0;           // from the start of the waiting call until the partner came
  /// It is on another clock or may have counted differently, or a member without a profile may
  /// have come later still.
  bool IsUnsure = false;
};

/// By process, and then in the order of its log.
std::vector<std::vector<Partner>> findPartners(llvm::ArrayRef<model::Process> Processes);

} // namespace tally::reader

#endif
