// What the runtime does for Tally's MPI library, which is built apart for each MPI. The runtime
// itself knows no MPI.

#ifndef TALLY_RT_MPI_SERVICES_H
#define TALLY_RT_MPI_SERVICES_H

#include "rt/format/mpi.h"
#include "rt/format/probes.h"

namespace tally::rt {

/// One operation's figures, added up over a job.
struct MpiOperationTotals {
  uint64_t Calls;
  uint64_t Ns;
  uint64_t Bytes[2]; // by layout::MpiDirection
};

/// Nothing but sums of uint64_t, so that one reduction adds it up.
struct MpiJobTotals {
  static constexpr size_t MaxOperations = 384;

  uint64_t Ranks;
  uint64_t Nodes;
  uint64_t RunNs; // from MPI_Init to MPI_Finalize
  layout::MpiTraffic SentWithinNodes;
  layout::MpiTraffic Traffic[2]; // point to point, by layout::MpiDirection
  MpiOperationTotals Operations[MaxOperations];
  MpiOperationTotals Others; // the calls without wrappers, less MPI_Init and MPI_Finalize
};

struct MpiWrapper {
  const char *RealName; // such as "PMPI_Send"
  uintptr_t Address;
};

struct MpiServices {
  /// Null if nothing can be recorded.
  layout::Header *(*Profile)();
  const layout::Thread *(*CallingThread)();
  /// Zeroed room in the profile, or null.
  void *(*Allocate)(uint64_t Size);
  /// It stands still while the process is paused.
  uint64_t (*ReadClock)();
  /// Whether TALLY_PRINT names any of these Tables.
  bool (*Prints)(uint32_t Chosen);
  void (*Warn)(const char *Problem, const char *Remedy);
  void (*NoteLastWords)();
  /// Tells ranks that look, with no message, whether this one is yet to reach MPI_Finalize.
  void (*ShowWorking)(bool IsWorking);
  /// Only those of the job are seen that share this rank's host and output folder.
  bool (*OthersAreWorking)();
  /// The process's calls of MPI functions other than the Count that are named.
  MpiOperationTotals (*SumOtherCalls)(const char *const *Names, size_t Count);
  /// Names has an entry for each operation that has calls.
  void (*PrintTotals)(const MpiJobTotals &Totals, const char *const *Names);
  /// From now on the watcher remembers where it has lately seen the calling thread.
  void (*FollowThread)();
  /// Where it was at about the middle of this time, or null if it was not seen then.
  const layout::Node *(*SeenBetween)(uint64_t FromTicks, uint64_t ToTicks);
  /// See locateCall() in rt/samples/records.h.
  const layout::SampledObject *(*LocateCall)(const void *Return, uint64_t &Address);
  /// Sends to these wrappers the calls that the loader has bound past them.
  void (*TakeCalls)(const MpiWrapper *Wrappers, size_t Count);
  /// Whether ReadClock reads the cycle counter, so that the caller may do that itself.
  const bool *UsesCycleCounter;
  /// See returnPastBindings() in rt/ranks/bindings.h.
  const void *(*ReturnPastBindings)(const void *Return);
};

[[gnu::visibility("default")]] extern const MpiServices ForMpi asm(TALLY_ABI_NAME(for_mpi));

} // namespace tally::rt

#endif
