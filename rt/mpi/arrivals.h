// Logs when a rank came to its messages and collectives. The method is in rt/format/mpi_arrivals.h.

#ifndef TALLY_RT_MPI_ARRIVALS_H
#define TALLY_RT_MPI_ARRIVALS_H

#include "rt/mpi/accounts.h"
#include "rt/mpi/channels.h"

#include <algorithm>

namespace tally::mpi {

/// Null if calls are not timed.
extern layout::MpiTimeline *TheTimeline;

/// InitTicks is when MPI_Init began, or 0 if that was not seen.
void startArrivals(layout::Header &Profile, int WorldSize, uint64_t InitTicks);

/// Between 0 and 1, in units of 2^-32. Multiples of the golden ratio are evenly spread over that,
/// and so is every n-th of them.
constexpr uint64_t fractionOf(uint32_t Lot) { return (spread(uint64_t{Lot} + 1) >> 32) + 1; }

void keepArrival(const Call &Completing, const Ticket &Held);

/// Completing has ended, and has completed what Held is for.
[[gnu::always_inline]] inline void logArrival(const Call &Completing, const Ticket &Held) {
  if (!Held.On)
    return;
  if (Held.Role != layout::MpiRole::Prober)
    rt::store(Held.On->LastTicks, Completing.EndTicks);
  uint64_t Span = Completing.EndTicks - std::min(Held.PreviousTicks, Completing.WaitingSince);
  // The threshold times the fraction, rounded down so that it fits one word.
  uint64_t Least =
      ((rt::load(TheTimeline->ThresholdTicks) >> 6) * (fractionOf(Held.Lot) >> 12)) >> 14;
  if (__builtin_expect(Span > Least && Completing.Account, false))
    keepArrival(Completing, Held);
}

/// For a blocking collective that has succeeded. Of may be null.
inline void logMembership(Call &Ended, Group *Of) {
  Ended.Awaited = 1;
  Ticket Held;
  numberCollective(Held, Of, layout::MpiRole::Member, Ended.StartTicks);
  logArrival(Ended, Held);
}

/// For a message that gets its number only as it is completed.
[[gnu::always_inline]] inline void logMessage(const Call &Completing, layout::MpiRole Role,
                                              int32_t Peer, uint32_t Context, int Tag,
                                              uint64_t PostedTicks) {
  Ticket Held;
  numberMessage(Held, Role, Peer, Context, Tag, PostedTicks);
  logArrival(Completing, Held);
}

} // namespace tally::mpi

#endif
