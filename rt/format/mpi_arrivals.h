// When a rank came to its messages and collectives, so that a reader can tell who waited for whom.
//
// No rank tells another anything. Instead both ends of a message, and all members of a collective,
// count their way to the same number for it, and each logs its own times under that number. They
// count apart for each channel: the messages from one rank to another with one tag on one
// communicator, or the collectives of one communicator, window or file.
//
// The log is bounded. It keeps the arrivals with the highest priority: the time since the previous
// one on the same channel, divided by a fraction on which all ends agree. All ranks therefore keep
// nearly the same arrivals, which are all the long steps and a fair sample of the short ones.

#ifndef TALLY_RT_FORMAT_MPI_ARRIVALS_H
#define TALLY_RT_FORMAT_MPI_ARRIVALS_H

#include "rt/format/mpi.h"

namespace tally::layout {

/// Whom a call may wait for. All means that no member of its group can leave before all have come.
enum class MpiWaitsFor : uint8_t { Nobody, Some, All };

enum class MpiRole : uint8_t { None, Sender, Receiver, Prober, Member, PostingMember };

enum MpiArrivalFlags : uint8_t {
  /// Its block is an MpiBlockWithSubjects. Older profiles have none.
  ArrivalHasSubject = 1,
  /// The rank had too many channels, and may have forgotten this one's count.
  ArrivalMayBeMiscounted = 2,
  /// It is of a collective over an intercommunicator, where a rank waits only for the other group.
  ArrivalIsBetweenGroups = 4,
};

/// A message without a subject has this many times its peer as its Channel, plus its tag's class.
constexpr uint32_t TagClasses = 8;

/// The time from the previous arrival to this one is cut into windows, each a quarter as long as
/// the one before it. The last reaches to the arrival.
constexpr size_t ArrivalWindows = 3;
/// How long before the arrival a window begins.
constexpr uint64_t windowStart(uint64_t Gap, size_t Window) {
  return Window < ArrivalWindows ? Gap >> (2 * Window) : 0;
}

/// One rank's part in one message or collective. Times are the clock's own, with pauses in them.
struct MpiArrival {
  /// Of the call that completed it. It is null while the record is being replaced.
  const MpiAccount *Account;
  uint64_t PostedTicks; // when the rank came to it
  uint64_t StartTicks;  // of the call that completed it, or of the first of a series of polls
  uint64_t EndTicks;
  uint64_t PreviousTicks; // when the previous one on the channel ended
  /// For a message, the peer. For a collective, one half of its group's name.
  uint32_t Channel;
  uint32_t Number;
  /// Where the rank was seen in each window: a node's offset in the file divided by 8, or 0.
  uint32_t Running[ArrivalWindows];
  uint16_t Awaited; // how many arrivals that call waited for; 0 if it never waits
  MpiRole Role;
  uint8_t Flags;
};

struct MpiArrivalBlock {
  static constexpr size_t Capacity = 32;
  MpiArrivalBlock *Previous;
  MpiArrival Arrivals[Capacity];
};

struct MpiBlockWithSubjects : MpiArrivalBlock {
  /// For a message, a hash of its communicator plus its tag. For a collective, the other half of
  /// its group's name.
  uint32_t Subjects[Capacity];
};

/// Among the header's sections, from MPI_Init on.
struct MpiTimeline {
  static constexpr SectionKind Is = SectionKind::MpiTimeline;
  Section Head;
  MpiArrivalBlock *NewestBlock;
  /// An arrival with a shorter span than this was kept with a chance of span / ThresholdTicks. It
  /// is 0 while all are kept.
  uint64_t ThresholdTicks;
  /// One moment on two clocks, to set the clocks of different hosts roughly side by side.
  uint64_t AnchorTicks;
  uint64_t AnchorUnixNs;
  // The start and end of MPI_Init and MPI_Finalize, less the process's paused ticks; 0 until then.
  uint64_t InitStartTicks;
  uint64_t InitEndTicks;
  uint64_t FinalizeStartTicks;
  uint64_t FinalizeEndTicks;
};

// Files depend on these.
static_assert(sizeof(MpiArrival) == 64 && sizeof(MpiTimeline) == 80);

} // namespace tally::layout

#endif
