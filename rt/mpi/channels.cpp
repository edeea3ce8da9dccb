// See channels.h.

#include "rt/mpi/channels.h"

namespace tally::mpi {

Link *Links;
Channel *MessageChannels;
unsigned ChannelShift;

namespace {

/// A channel lies within this many places of the one that its hash gives.
constexpr size_t Reach = 8;
constexpr unsigned FewestBits = 15;
constexpr uint64_t PlacesForEachPeer = 8;

uint32_t OpeningLock;

Channel *findAmong(Channel *First, uint64_t Key) {
  for (Channel *Each = First; Each != First + Reach; ++Each)
    if (rt::load(Each->Key) == Key)
      return Each;
  return nullptr;
}

} // namespace

void startChannels(int WorldSize) {
  unsigned Bits = FewestBits;
  while ((uint64_t{1} << Bits) < PlacesForEachPeer * numberOf(WorldSize))
    ++Bits;
  ChannelShift = 64 - Bits;
  // Only the pages that are needed are ever touched.
  MessageChannels =
      static_cast<Channel *>(mapPages(((size_t{1} << Bits) + Reach) * sizeof(Channel)));
  if (MessageChannels)
    Links = static_cast<Link *>(mapPages(2 * numberOf(WorldSize) * sizeof(Link)));
}

Channel &findOrOpenChannel(uint64_t Key) {
  Channel *First = &MessageChannels[spread(Key) >> ChannelShift];
  if (Channel *Found = IsThreaded ? findAmong(First, Key) : nullptr)
    return *Found;
  Exclusive Guard(OpeningLock);
  Channel *Stalest = First;
  for (Channel *Each = First; Each != First + Reach; ++Each) {
    if (Each->Key == Key)
      return *Each;
    if (Each->Key == 0) {
      Stalest = Each;
      break;
    }
    // One that has no time yet has its first message under way.
    if (rt::load(Each->LastTicks) - 1 < rt::load(Stalest->LastTicks) - 1)
      Stalest = Each;
  }
  // Places never become free again, so a channel that gets a free one has never been displaced.
  rt::store(Stalest->Flags, Stalest->Key != 0 ? +layout::ArrivalMayBeMiscounted : 0);
  rt::store(Stalest->LastTicks, 0);
  rt::store(Stalest->Count, 0);
  rt::store(Stalest->Key, Key);
  return *Stalest;
}

} // namespace tally::mpi
