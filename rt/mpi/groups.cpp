// See groups.h.

#include "rt/mpi/groups.h"

#include "rt/format/hash.h"

#include <iterator>
#include <utility>

namespace tally::mpi {

GroupTable Windows;
GroupTable Files;

namespace {

struct OriginCount {
  uint64_t Origin;
  uint64_t Count; // 0 while the place is free
};
OriginCount Origins[4096];
uint32_t OriginLock;

} // namespace

uint64_t nextLineage(Group &Parent) { return hashPair(Parent.Name, Parent.Offspring++); }

uint64_t nextLineageOf(uint64_t Origin) {
  constexpr size_t MostTries = 64;
  Exclusive Guard(OriginLock);
  for (size_t Try = 0; Try < MostTries; ++Try) {
    OriginCount &Place = Origins[(Origin + Try) % std::size(Origins)];
    if (Place.Count == 0 || Place.Origin == Origin) {
      Place.Origin = Origin;
      return hashPair(Origin, ++Place.Count);
    }
  }
  // A name that no other rank has leaves the group's waiting unknown, and not wrong.
  return hashPair(Origin, rt::ForMpi.ReadClock());
}

void GroupTable::add(uint64_t Handle, const Group &Members) {
  Exclusive Guard(Lock);
  Entry *New = Spare ? std::exchange(Spare, Spare->Next) : allocate<Entry>();
  if (!New)
    return;
  *New = {Members, bucketOf(Handle), Handle};
  bucketOf(Handle) = New;
}

Group *GroupTable::find(uint64_t Handle) {
  if (!TheRank)
    return nullptr;
  Exclusive Guard(Lock);
  Entry *Found = bucketOf(Handle);
  while (Found && Found->Handle != Handle)
    Found = Found->Next;
  return Found;
}

void GroupTable::remove(Group &Members) {
  auto &Old = static_cast<Entry &>(Members);
  Exclusive Guard(Lock);
  Entry **Link = &bucketOf(Old.Handle);
  while (*Link && *Link != &Old)
    Link = &(*Link)->Next;
  if (!*Link)
    return;
  *Link = Old.Next;
  Old.Next = std::exchange(Spare, &Old);
}

} // namespace tally::mpi
