// The records of an MPI rank's communication. It needs no MPI header, so the reader shares it.

#ifndef TALLY_RT_FORMAT_MPI_H
#define TALLY_RT_FORMAT_MPI_H

#include "rt/format/section_kinds.h"

namespace tally::layout {

/// Messages of no bytes, of 1, of 2, of up to 4, and so on to 4 GiB; the last class has the rest.
constexpr size_t MessageClassCount = 35;
constexpr uint64_t largestMessageIn(size_t Class) { return (uint64_t{1} << Class) / 2; }
constexpr size_t messageClassOf(uint64_t Bytes) {
  if (Bytes > largestMessageIn(MessageClassCount - 2))
    return MessageClassCount - 1;
  return Bytes < 2 ? Bytes : static_cast<size_t>(65 - __builtin_clzll(Bytes - 1));
}

/// A peer is a rank of MPI_COMM_WORLD, or one of these.
enum MpiPeers : int32_t { NoPeer = -1, AnyPeer = -2, PeerOutsideWorld = -3 };
constexpr int32_t AnyTag = -1;

/// Whom a call or a request deals with.
struct MpiEnds {
  int32_t To = NoPeer;
  int32_t SendTag = 0;
  int32_t From = NoPeer;
  int32_t ReceiveTag = 0;
  int32_t Root = NoPeer;
};

enum class MpiKind : uint8_t { PointToPoint, Collective, Completion, Other, OneSided, File };
enum MpiDirection : uint8_t { Sent, Received };

struct MpiTraffic {
  uint64_t Messages; // point to point only
  uint64_t Bytes;
};

struct MpiSizes {
  uint64_t Messages[2][MessageClassCount]; // by MpiDirection

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Messages);
  }
};

struct MpiThread;

/// One thread's calls of one operation from one site, on communicators of one size if it is a
/// collective. A thread that cancels another's send takes it off its own figures, so only their
/// sums, modulo 2^64, have a meaning.
struct MpiAccount {
  MpiAccount *Previous;
  MpiAccount *Siblings[2];
  const MpiThread *Owner; // runtime
  const Function *Caller; // null outside probed code
  MpiSizes *Sizes;        // null before the first message
  uint32_t SiteIndex;     // of the caller's slot, or 0 if there is no site
  uint32_t CommSize;
  uint16_t Operation; // runtime
  MpiKind Kind;
  char Name[37]; // need not end in a zero
  uint64_t Calls;
  uint64_t Ticks; // of the calls that have returned
  uint64_t Failed;
  uint64_t Cancelled;
  uint64_t Abandoned;    // receives that were freed before they were complete
  MpiTraffic Traffic[2]; // by MpiDirection

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Calls, Ticks, Failed, Cancelled, Abandoned, Traffic);
    Sort.others(Previous, Siblings, Owner, Caller, Sizes, SiteIndex, CommSize, Operation, Kind,
                Name);
  }
};

struct SampledObject;

/// It follows an account that has this SiteIndex, whose calls came from outside all probed code.
struct MpiCallAddress {
  static constexpr uint32_t SiteIndex = UINT32_MAX;
  const SampledObject *Binary;
  uint64_t Address;   // inside the call, as the ELF file counts
  const void *Return; // runtime
};

/// One thread's point-to-point messages to and from one peer.
struct MpiPeer {
  MpiPeer *Previous;
  MpiPeer *Siblings[2];
  int64_t Rank;
  MpiTraffic Traffic[2]; // by MpiDirection

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Traffic);
    Sort.others(Previous, Siblings, Rank);
  }
};

/// A request, or a message that a probe has matched. Its record is used again.
struct MpiRequest {
  MpiRequest *Previous;
  MpiRequest *Next; // runtime
  uint64_t Handle;
  uint64_t Serial;     // higher for a later one
  MpiAccount *Account; // of the call that posted it, or null if that was not counted
  void *Senders;       // runtime: the communicator of a wildcard receive
  uint64_t Bytes[2];   // runtime: by MpiDirection, as far as the arguments tell
  MpiEnds Ends;
  bool IsPersistent; // runtime
  bool IsCancelled;  // runtime
  bool IsMessage;    // runtime
  uint8_t IsActive;
};

enum class MpiActivity : uint32_t { Outside, InCall, Polling };
constexpr uint32_t MaxAwaitedRequests = 32;

struct MpiThread {
  MpiThread *Previous;
  const Thread *Of;
  MpiAccount *NewestAccount;
  MpiPeer *NewestPeer;
  MpiAccount *Accounts; // runtime
  MpiPeer *Peers;       // runtime
  void *Scratch;        // runtime

  // The latest call. Polling means that it was a test or a probe that found nothing.
  const MpiAccount *Latest;
  uint64_t StartTicks; // less the process's paused ticks
  MpiActivity Activity;
  MpiEnds Ends;
  uint64_t RequestCount;
  uint64_t Requests[MaxAwaitedRequests]; // the handles of the first that it was given
};

enum class MpiStage : uint32_t { Started, Finalizing, Finalized, Aborted };

/// Among the header's sections, from MPI_Init on.
struct MpiRank {
  static constexpr SectionKind Is = SectionKind::MpiRank;
  Section Head;
  MpiThread *NewestThread;
  MpiRequest *NewestRequest;
  int32_t Rank;
  int32_t Size;
  MpiStage Stage;
  int32_t AbortCode;
  uint64_t Pauses; // by MPI_Pcontrol
};

// Files depend on these.
static_assert(sizeof(MpiAccount) == 168 && sizeof(MpiPeer) == 64 && sizeof(MpiRequest) == 88);
static_assert(sizeof(MpiThread) == 360 && sizeof(MpiRank) == 56);

} // namespace tally::layout

#endif
