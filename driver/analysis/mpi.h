// Adds up the ranks' communication: by operation, by call site, by rank and by pair of ranks.

#ifndef TALLY_DRIVER_ANALYSIS_MPI_H
#define TALLY_DRIVER_ANALYSIS_MPI_H

#include "driver/analysis/delays.h"
#include "driver/analysis/query.h"

namespace tally::analysis {

/// The processes that have been through MPI_Init, by rank.
std::vector<const model::Process *> mpiRanksOf(const model::Profile &Whole);

/// Added up, and without their pauses. Shares of MPI's time are of this.
uint64_t recordedWallNsOf(llvm::ArrayRef<const model::Process *> Ranks);

struct MpiRow {
  model::MpiPlace Place;
  model::MpiFigures Sum;
  bool IsEstimated = false;          // only for an operation that Tally has no wrapper for
  Latecomer Late;                    // only for a site
  std::shared_ptr<std::string> Name; // holds that of a Fortran call without a wrapper
};

/// Every MPI function that was called, the most time first. Places have only a name and a kind.
std::vector<MpiRow> sumMpiOperations(const model::Profile &Whole);
/// The calls that have wrappers, by site and communicator size, the most time first.
std::vector<MpiRow> sumMpiSites(const model::Profile &Whole,
                                llvm::ArrayRef<const model::Process *> Ranks);

/// Those that Wanted keeps, by operation or caller, in its order.
Shown<MpiRow> selectMpiRows(std::vector<MpiRow> Rows, const Query &Wanted, model::Names &Names);

struct MpiKindSums {
  model::MpiFigures PointToPoint; // with the calls that complete requests
  model::MpiFigures Collective;
  model::MpiFigures OneSided;
  model::MpiFigures File;
};
MpiKindSums sumMpiKinds(llvm::ArrayRef<const model::Process *> Ranks);

enum class Route : uint8_t { WithinNode, BetweenNodes, Unknown };
constexpr size_t RouteCount = 3;

/// The point-to-point messages from one rank to another. Either may be layout::PeerOutsideWorld.
struct MatrixCell {
  int32_t From = 0;
  int32_t To = 0;
  model::Traffic Sent;     // as the sender counted them
  model::Traffic Received; // as the receiver counted them
  Route Goes = Route::Unknown;
  bool HasBothEnds = false; // both ranks' profiles are here
};

struct MessageMatrix {
  std::vector<MatrixCell> Cells; // those with any message, by sender and then receiver
  model::Traffic Sent;
  model::Traffic Received;
  std::array<model::Traffic, RouteCount> SentByRoute;
};
MessageMatrix sumMessages(const model::Profile &Whole);

} // namespace tally::analysis

#endif
