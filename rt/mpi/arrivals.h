// Numbers a rank's messages and collectives, and logs when it came to them. The method is in
// rt/format/mpi_arrivals.h.

#ifndef TALLY_RT_MPI_ARRIVALS_H
#define TALLY_RT_MPI_ARRIVALS_H

#include "rt/format/mpi_arrivals.h"
#include "rt/mpi/accounts.h"

#include <algorithm>

namespace tally::mpi {

/// A series of messages or collectives that all who take part in them count alike.
struct Channel {
  uint64_t LastTicks; // when its latest one ended
  uint32_t Count;
  uint32_t Name; // as in layout::MpiArrival
};

/// One message or collective, from when it has its number until it is complete.
struct Ticket {
  Channel *On = nullptr; // null if it is not followed
  uint64_t PostedTicks = 0;
  uint64_t PreviousTicks = 0;
  uint32_t Number = 0;
  layout::MpiRole Role = layout::MpiRole::None;
};

/// Null if calls are not timed.
extern layout::MpiTimeline *TheTimeline;
/// For each rank of the world, TagClasses for what is sent and as many for what is received.
extern Channel *PeerChannels;

/// InitTicks is when MPI_Init began, or 0 if that was not seen.
void startArrivals(layout::Header &Profile, int WorldSize, uint64_t InitTicks);
/// The channels of a group's blocking and non-blocking collectives, in that order, or null.
Channel *channelsOfGroup(uint32_t Hash);

inline Ticket takeTicket(Channel *On, layout::MpiRole Role, uint64_t PostedTicks) {
  if (!On)
    return {};
  // A probe only looks at the message that the next receive will get.
  uint32_t Step = Role == layout::MpiRole::Prober ? 0 : 1;
  uint32_t Number = IsThreaded ? rt::fetchAdd(On->Count, Step) : (On->Count += Step) - Step;
  return {On, PostedTicks, rt::load(On->LastTicks), Number, Role};
}

inline Ticket ticketForMessage(layout::MpiRole Role, int32_t Peer, int Tag, uint64_t PostedTicks) {
  if (Peer < 0 || !PeerChannels)
    return {};
  auto Class =
      static_cast<uint32_t>(spread(numberOf(Tag)) >> 32) * uint64_t{layout::TagClasses} >> 32;
  uint64_t Name = (numberOf(Peer) * layout::TagClasses) + Class;
  Channel &On = PeerChannels[(2 * Name) + (Role == layout::MpiRole::Sender ? 0 : 1)];
  rt::store(On.Name, static_cast<uint32_t>(Name));
  return takeTicket(&On, Role, PostedTicks);
}

__extension__ using Wide = unsigned __int128;

/// Between 0 and 1, in units of 2^-32. It is the same on all channels and for a few numbers in a
/// row, so that the messages which one call waits for tend to be kept or dropped together.
constexpr uint64_t fractionOf(uint32_t Number) {
  uint64_t Mixed = spread((Number / 4) + 1);
  return (spread(Mixed ^ (Mixed >> 32)) >> 32) + 1;
}

void keepArrival(const Call &Completing, const Ticket &Held);

/// Completing has ended, and has completed what Held is for.
inline void logArrival(const Call &Completing, const Ticket &Held) {
  if (!Held.On)
    return;
  if (Held.Role != layout::MpiRole::Prober)
    rt::store(Held.On->LastTicks, Completing.EndTicks);
  uint64_t Span = Completing.EndTicks - std::min(Held.PreviousTicks, Completing.WaitingSince);
  if (Completing.Account &&
      Span > (Wide{rt::load(TheTimeline->ThresholdTicks)} * fractionOf(Held.Number)) >> 32)
    keepArrival(Completing, Held);
}

} // namespace tally::mpi

#endif
