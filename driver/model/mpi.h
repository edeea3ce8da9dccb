// What is known of one rank's communication. Its threads are added up, since a report may hold
// many thousands of ranks.

#ifndef TALLY_DRIVER_MODEL_MPI_H
#define TALLY_DRIVER_MODEL_MPI_H

#include "driver/model/samples.h"
#include "rt/format/mpi.h"

#include "llvm/ADT/StringRef.h"

#include <memory>
#include <optional>
#include <vector>

namespace tally::model {

struct Traffic {
  uint64_t Messages = 0; // point to point only
  uint64_t Bytes = 0;
};

inline Traffic &operator+=(Traffic &Sum, const Traffic &More) {
  Sum.Messages += More.Messages;
  Sum.Bytes += More.Bytes;
  return Sum;
}
inline bool operator==(const Traffic &A, const Traffic &B) {
  return A.Messages == B.Messages && A.Bytes == B.Bytes;
}

/// The point-to-point messages of one layout::messageClassOf().
struct MessageSizes {
  size_t Class = 0;
  uint64_t Sent = 0;
  uint64_t Received = 0;
};

struct MpiFigures {
  uint64_t Calls = 0;
  uint64_t Ns = 0;
  uint64_t Failed = 0;
  uint64_t Cancelled = 0;
  uint64_t Abandoned = 0; // receives that were freed before they were complete
  Traffic Sent;
  Traffic Received;
  std::vector<MessageSizes> Sizes; // the classes that were used, the smallest first
  uint64_t WaitingNs = 0;          // the part of Ns before a partner had arrived
  uint64_t UnmeasuredNs = 0;       // the part of Ns whose waiting is estimated, or unknown
};

MpiFigures &operator+=(MpiFigures &Sum, const MpiFigures &More);

/// An operation, and where the program calls it or the library that does.
struct MpiPlace {
  llvm::StringRef Operation; // interned
  uint32_t Caller = 0;       // a FunctionId
  uint32_t From = 0;         // a SiteId
  uint32_t CommSize = 0;     // of a collective
  layout::MpiKind Kind = layout::MpiKind::Other;
};

struct MpiSite {
  MpiPlace Place;
  MpiFigures Sum;
  CodeAddress At = {}; // outside probed code, by which the reader finds the caller and the site
};

struct MpiPeer {
  int32_t Rank = 0; // in MPI_COMM_WORLD, or layout::PeerOutsideWorld
  Traffic Sent;
  Traffic Received;
};

/// A call that is waiting, or the call that posted an awaited request, with its partners and tags.
struct MpiPending {
  MpiPlace Place;
  layout::MpiEnds Ends;
};

/// A thread that was in MPI when its process was last seen.
struct MpiWait {
  uint32_t Thread = 0; // its index
  MpiPending Call;
  uint64_t Ns = 0;        // so far; 0 if unknown
  bool IsPolling = false; // its last call was a test or a probe that found nothing
  std::vector<MpiPending> Requests;
  uint64_t MoreRequests = 0; // awaited too, but not in Requests
};

/// A thread's time in the MPI calls that have wrappers.
struct WrappedMpiTime {
  uint32_t Thread = 0; // its index
  uint64_t Ns = 0;
  uint64_t UnprobedNs = 0; // in those that code without probes made, which its call paths lack
};

/// What a rank was seen to run. Both are FunctionIds, or 0.
struct Activity {
  uint32_t Fn = 0;
  uint32_t Callee = 0; // a library's function that it had called
};

/// Part of a site's waiting, by the rank that was late and what that was running.
struct Delay {
  uint32_t Site = 0; // an index into Communication::Sites
  int32_t Rank = 0;
  Activity Running;
  uint64_t Ns = 0;
};

/// From the start of the process, less its pauses; UINT64_MAX for what it has not reached.
struct MpiLife {
  uint64_t InitStartNs = 0;
  uint64_t InitEndNs = 0;
  uint64_t FinalizeStartNs = 0;
  uint64_t FinalizeEndNs = 0;
};

struct ArrivalLog;

struct Communication {
  bool IsOn = false; // the process has been through MPI_Init
  bool WasPaused = false;
  layout::MpiStage Stage = layout::MpiStage::Started;
  int32_t AbortCode = 0;
  std::vector<MpiSite> Sites;
  std::vector<MpiPeer> Peers; // by rank
  std::vector<MpiWait> Waits;
  std::vector<WrappedMpiTime> WrappedTimes;
  /// Spawned ranks are numbered on from those of their job. This is the first of its own world.
  int32_t FirstRank = 0;
  std::optional<MpiLife> Life; // none if its calls were not timed, or in an older profile
  std::vector<Delay> Delays;   // the longest
  std::shared_ptr<ArrivalLog> Log;
};

} // namespace tally::model

#endif
