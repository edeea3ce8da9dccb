// See target_tables.h.

#include "rt/light/target_tables.h"

#include "rt/format/hash.h"
#include "rt/light/addresses.h"
#include "rt/os/system.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;

constexpr uint32_t SmallestCapacity = 8;
constexpr uint32_t LargestCapacity = uint32_t{1} << 26;
/// A site makes this many slow calls, and twice as many each later time, before it gets a new
/// table. Tables are never freed, so that bounds their number.
constexpr uint64_t CallsBeforeRehash = 256;

uint32_t maskOf(const LightTable &Table) { return (Table.Capacity - 1) * sizeof(LightTarget); }

uint64_t distanceOf(const layout::LightTarget &Entry, const layout::LightSite &Site) {
  return reinterpret_cast<uintptr_t>(&Entry) - reinterpret_cast<uintptr_t>(&Site);
}

/// The entry at which the probe looks.
LightTarget &homeOf(LightTable &Table, uintptr_t Target) {
  return targetsOf(
      Table)[((Target * Table.Multiplier >> 32) & maskOf(Table)) / sizeof(LightTarget)];
}

/// Its entry, or else the free one where it would go. Null if the table is full.
LightTarget *search(LightTable &Table, uintptr_t Target) {
  auto Home = static_cast<uint32_t>(&homeOf(Table, Target) - targetsOf(Table));
  for (uint32_t Step = 0; Step < Table.Capacity; ++Step) {
    LightTarget &Entry = targetsOf(Table)[(Home + Step) & (Table.Capacity - 1)];
    if (uintptr_t Found = load(Entry.Target); Found == Target || Found == 0)
      return &Entry;
  }
  return nullptr;
}

template <typename Action> void forEachTarget(LightTable *Table, Action Act) {
  for (uint32_t I = 0; Table && I < Table->Capacity; ++I)
    if (uintptr_t Target = load(targetsOf(*Table)[I].Target); Target != 0 && Target < TargetIsGone)
      Act(Target, load(targetsOf(*Table)[I].Calls));
}

/// Gives each entry of New to the busiest target that wants it. Returns the others' calls.
uint64_t awardHomes(LightTable &New) {
  for (uint32_t I = 0; I < New.Capacity; ++I) {
    store(targetsOf(New)[I].Target, 0);
    store(targetsOf(New)[I].Calls, 0);
  }
  uint64_t Displaced = 0;
  forEachTarget(New.Previous, [&](uintptr_t Target, uint64_t Calls) {
    LightTarget &Home = homeOf(New, Target);
    Displaced += std::min(Home.Calls, Calls + 1);
    if (Calls + 1 > Home.Calls)
      Home = {Target, Calls + 1};
  });
  return Displaced;
}

void fill(LightTable &New, uint32_t Tries) {
  uint32_t Best = 0;
  uint64_t Fewest = UINT64_MAX;
  for (uint32_t Try = 1; Try <= Tries && Fewest != 0; ++Try) {
    New.Multiplier = static_cast<uint32_t>(hashPair(Try, New.Rehashes)) | 0x80000001;
    if (uint64_t Displaced = awardHomes(New); Displaced < Fewest) {
      Fewest = Displaced;
      Best = New.Multiplier;
    }
  }
  if (New.Multiplier != Best) {
    New.Multiplier = Best;
    awardHomes(New);
  }
  forEachTarget(New.Previous, [&](uintptr_t Target, uint64_t /*Calls*/) {
    if (LightTarget *Entry = search(New, Target))
      *Entry = {Target, 0};
    ++New.Used;
  });
}

/// It must lie after the site, and within reach of 32 bits.
LightTable *allocateTable(Thread &Me, const LightSite &Site, uint32_t Capacity) {
  uint64_t Bytes = sizeof(LightTable) + (Capacity * sizeof(LightTarget));
  void *Room = allocateBytes(Me, Part::Edges, Bytes);
  if (Room && Room < &Site) {
    Room = reserve(Bytes);
    addLocally(bytesOf(Me, Part::Edges), Room ? Bytes : 0);
  }
  auto *New = static_cast<LightTable *>(Room);
  return New && distanceOf(targetsOf(*New)[Capacity - 1], Site) <= UINT32_MAX ? New : nullptr;
}

/// Returns false when memory has run out.
bool replaceTable(Thread &Me, LightSite &Site, uint32_t Distance, bool IsRehash) {
  constexpr uint32_t MostTries = 48;
  constexpr uint32_t MostEntriesToTry = 1 << 17;
  if (mappingIsExhausted())
    return false;
  LightTable *Old = tableOf(&Site, Distance);
  uint64_t Targets = 1;
  forEachTarget(Old, [&](uintptr_t, uint64_t) { ++Targets; });
  uint32_t Rehashes = (Old ? Old->Rehashes : 0) + (IsRehash ? 1 : 0);
  // The probe reads the mask before the table, which so must never get smaller.
  uint32_t Capacity = Old ? Old->Capacity : SmallestCapacity;
  while (Capacity < Targets * (Rehashes > 2 ? 8 : 3) && Capacity < LargestCapacity)
    Capacity *= 2;
  LightTable *New = allocateTable(Me, Site, Capacity);
  if (!New)
    return false;
  New->Previous = Old;
  New->Capacity = Capacity;
  New->Rehashes = Rehashes;
  fill(*New, IsRehash ? std::clamp(MostEntriesToTry / Capacity, 1U, MostTries) : 1);
  // A signal handler may have been quicker, and then its table stays.
  replace(Site.Table, Distance, static_cast<uint32_t>(distanceOf(*targetsOf(*New), Site)));
  return true;
}

bool claim(LightTarget &Entry, uintptr_t Target) {
  return replace(Entry.Target, 0, Target) || load(Entry.Target) == Target;
}

} // namespace

LightTarget *findLightTarget(Thread &Me, LightSite &Site, uintptr_t Target) {
  for (;;) {
    uint32_t Distance = load(Site.Table);
    LightTable *Table = tableOf(&Site, Distance);
    if (Table) {
      store(Site.Multiplier, Table->Multiplier);
      store(Site.Mask, maskOf(*Table));
    }
    LightTarget *Entry = Table ? search(*Table, Target) : &Site.First;
    if (Entry && load(Entry->Target) == Target) {
      bool IsBusy =
          Table && ++Table->SlowCalls >> Table->Rehashes >= CallsBeforeRehash + Table->Capacity;
      if (!IsBusy || !replaceTable(Me, Site, Distance, /*IsRehash=*/true))
        return Entry;
      continue;
    }
    if (!noteTarget(Me, Target))
      return nullptr;
    bool HasRoom = !Table || 2 * Table->Used < Table->Capacity;
    if (Entry && HasRoom && claim(*Entry, Target)) {
      if (Table)
        ++Table->Used;
      return Entry;
    }
    if (!replaceTable(Me, Site, Distance, /*IsRehash=*/false))
      return nullptr;
  }
}

} // namespace tally::rt
