// Puts the times of a job's ranks on one axis.
//
// The ranks of one host share a clock. Hosts start out as far apart as their times of day say, and
// are then drawn together at each collective that no rank can leave before all have come to it:
// there the first rank of each host is taken to leave at the same moment.

#ifndef TALLY_DRIVER_READER_WAITS_CLOCKS_H
#define TALLY_DRIVER_READER_WAITS_CLOCKS_H

#include "driver/model/arrivals.h"
#include "driver/model/profile.h"

namespace tally::reader {

class Clocks {
public:
  explicit Clocks(llvm::ArrayRef<model::Process> Processes);

  /// Of a process that has a log, by its index.
  double nsAt(uint32_t Process, uint64_t Ticks) const;
  bool isShared(uint32_t Process, uint32_t Other) const { return Of[Process] == Of[Other]; }
  bool areMany() const { return AreMany; }

  /// Takes each member's process, and when it left. All meetings come before settle().
  void addMeeting(llvm::ArrayRef<std::pair<uint32_t, uint64_t>> Ends);
  void settle();

private:
  struct Clock {
    uint64_t AnchorTicks = 0;
    double AnchorNs = 0;
    double NsPerTick = 0;
    bool IsReference = false; // of its job
    /// At each of some rough times, what to add to it.
    std::vector<std::pair<double, double>> Corrections = {};

    double roughNs(uint64_t Ticks) const {
      return AnchorNs +
             (static_cast<double>(static_cast<int64_t>(Ticks - AnchorTicks)) * NsPerTick);
    }
  };

  std::vector<Clock> All;
  std::vector<uint32_t> Of; // by process
  bool AreMany = false;     // in some job
};

} // namespace tally::reader

#endif
