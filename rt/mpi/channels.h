// Numbers a rank's messages and collectives, so that all who take part in one count their way to
// the same number. The method is in rt/format/mpi_arrivals.h.

#ifndef TALLY_RT_MPI_CHANNELS_H
#define TALLY_RT_MPI_CHANNELS_H

#include "rt/format/mpi_arrivals.h"
#include "rt/mpi/rank.h"

namespace tally::mpi {

/// A series of messages or collectives that MPI keeps in order.
struct Channel {
  uint64_t Key;       // of messages; 0 while the place is free
  uint64_t LastTicks; // when its latest one ended
  uint32_t Count;
  uint8_t Flags; // layout::MpiArrivalFlags
};

/// The ranks that call collectives together: those of a communicator, a window or a file.
struct Group {
  /// The same on all of them, and different for each group.
  uint64_t Name;
  uint32_t Size;
  uint32_t Offspring; // how many other groups they have made together
  Channel Blocking;
  Channel Posted;
};

/// One message or collective, from when it has its number until it is complete.
struct Ticket {
  Channel *On = nullptr; // null if it is not followed
  uint64_t PostedTicks = 0;
  uint64_t PreviousTicks = 0;
  uint32_t Parties = 0; // layout::MpiArrival::Channel
  uint32_t Subject = 0;
  uint32_t Number = 0;
  /// It decides the arrival's luck in the log. A few in a row share one, and so do the channels to
  /// all peers, so that the messages which one call waits for tend to be kept or dropped together.
  uint32_t Lot = 0;
  layout::MpiRole Role = layout::MpiRole::None;
  uint8_t Flags = 0;
};

/// All messages to one peer, or from it. They give a span and a lot to a message whose own channel
/// is seldom used, as where each step has a new tag.
struct Link {
  static constexpr uint32_t MessagesInRound = 32;

  uint64_t RoundTicks;        // when the present round began
  uint64_t EarlierRoundTicks; // and the one before it
  uint32_t Count;
};

/// Two for each rank of the world. Null if calls are not timed.
extern Link *Links;
/// A hash table of the channels of messages. Where it is crowded, the stalest makes room.
extern Channel *MessageChannels;
extern unsigned ChannelShift;

void startChannels(int WorldSize);
Channel &findOrOpenChannel(uint64_t Key);

/// Returns the count as it was.
inline uint32_t advance(uint32_t &Count, uint32_t Step) {
  return IsThreaded ? rt::fetchAdd(Count, Step) : (Count += Step) - Step;
}

// These fill in a ticket where it lies, since copying one costs more than all the rest.

/// Role is Member or PostingMember. Of may be null.
inline void numberCollective(Ticket &Into, Group *Of, layout::MpiRole Role, uint64_t PostedTicks) {
  Into.On = nullptr;
  if (!Of || !Links)
    return;
  Channel &On = Role == layout::MpiRole::Member ? Of->Blocking : Of->Posted;
  Into.On = &On;
  Into.PostedTicks = PostedTicks;
  Into.PreviousTicks = rt::load(On.LastTicks);
  Into.Parties = static_cast<uint32_t>(Of->Name >> 32);
  Into.Subject = static_cast<uint32_t>(Of->Name);
  // MPI lets only one thread at a time call a group's collectives.
  Into.Number = On.Count++;
  Into.Lot = Into.Subject + (Into.Number / 4);
  Into.Role = Role;
  Into.Flags = On.Flags;
}

/// Context is the low half of the communicator's name. A probe that leaves its message to the next
/// receive gives a Step of 0.
[[gnu::always_inline]] inline void numberMessage(Ticket &Into, layout::MpiRole Role, int32_t Peer,
                                                 uint32_t Context, int Tag, uint64_t PostedTicks,
                                                 uint32_t Step = 1) {
  Into.On = nullptr;
  if (Peer < 0 || !Links)
    return;
  uint64_t Way = (2 * numberOf(Peer)) + (Role == layout::MpiRole::Sender ? 0 : 1);
  uint32_t Subject = Context + static_cast<uint32_t>(Tag);
  uint64_t Key = ((Way + 1) << 32) | Subject;
  Channel *On = &MessageChannels[spread(Key) >> ChannelShift];
  if (__builtin_expect(rt::load(On->Key) != Key, false))
    On = &findOrOpenChannel(Key);
  uint32_t Number = advance(On->Count, Step);

  // Threads may lose a count here, which only makes the two ends' samples agree less.
  Link &Along = Links[Way];
  uint32_t Sequence = rt::load(Along.Count);
  rt::store(Along.Count, Sequence + Step);
  if ((Sequence + Step) % Link::MessagesInRound == 0 && Step != 0) {
    rt::store(Along.EarlierRoundTicks, rt::load(Along.RoundTicks));
    rt::store(Along.RoundTicks, PostedTicks);
  }
  uint64_t Last = rt::load(On->LastTicks);
  uint64_t Horizon = rt::load(Along.EarlierRoundTicks);
  bool IsUsual = Last > Horizon;
  Into.On = On;
  Into.PostedTicks = PostedTicks;
  Into.PreviousTicks = IsUsual ? Last : Horizon;
  Into.Parties = static_cast<uint32_t>(Peer);
  Into.Subject = Subject;
  Into.Number = Number;
  Into.Lot = IsUsual ? Number / 4 : Sequence / 16;
  Into.Role = Role;
  Into.Flags = rt::load(On->Flags);
}

/// For a message that was cancelled, and so has no number at its other end.
inline void returnTicket(const Ticket &Held) {
  if (Held.On && static_cast<uint32_t>(rt::load(Held.On->Key)) == Held.Subject)
    advance(Held.On->Count, UINT32_MAX);
}

} // namespace tally::mpi

#endif
