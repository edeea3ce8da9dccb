// See targets.h.
//
// The probe checks whatever edge the cache gives it, so the cache may be changed at any time, as
// long as each entry is zero or leads to one of the site's edges.

#include "rt/calls/targets.h"

#include "rt/calls/functions.h"
#include "rt/calls/tree.h"
#include "rt/format/hash.h"
#include "rt/format/probes.h"
#include "rt/store/arena.h"

namespace tally::rt {
namespace {

using namespace layout;

using Entry = uint64_t;
constexpr uint32_t EntriesPerTarget = 4;
constexpr uint32_t MostEntries = 1 << 22;
/// With more targets than this, a search is unlikely to find a multiplier without collisions.
constexpr uint32_t MostTargetsToSeparate = 32;
constexpr uint32_t MultipliersToTry = 48;

uintptr_t addressOf(const void *Record) { return reinterpret_cast<uintptr_t>(Record); }

struct Cache {
  Entry *Entries;
  uint32_t Count;
  uint32_t Multiplier;

  uint32_t mask() const { return (Count - 1) * static_cast<uint32_t>(sizeof(Entry)); }
  Entry &entryFor(uintptr_t Target) const {
    return Entries[((Target * Multiplier >> 32) & mask()) / sizeof(Entry)];
  }
};

Cache cacheOf(const Slot &Site) {
  uint32_t Mask = load(Site.Cache.Mask);
  uint32_t Offset = load(Site.CacheOffset);
  if (Offset == 0)
    return {nullptr, 0, 0};
  return {reinterpret_cast<Entry *>(addressOf(&Site) + Offset + CacheBias),
          (Mask / static_cast<uint32_t>(sizeof(Entry))) + 1, Site.Cache.Multiplier};
}

Entry entryOf(const Slot &Site, const Edge &Target) {
  return addressOf(&Target.Via) - addressOf(&Site);
}

/// Returns how many targets found their entry taken.
uint32_t refill(const Cache &Table, Slot &Site) {
  for (uint32_t I = 0; I < Table.Count; ++I)
    store(Table.Entries[I], 0);
  uint32_t Collisions = 0;
  forEachInTrie(load(Site.Targets), [&](const Edge &Target) {
    Entry &Place = Table.entryFor(Target.Target);
    Collisions += Place != 0 ? 1 : 0;
    store(Place, entryOf(Site, Target));
  });
  return Collisions;
}

void chooseMultiplier(Cache &Table, Slot &Site, uint32_t Tries) {
  uint32_t Best = 0;
  uint32_t Fewest = UINT32_MAX;
  for (uint32_t Try = 1; Try <= Tries && Fewest != 0; ++Try) {
    Table.Multiplier = static_cast<uint32_t>(hashPair(Try, 0)) | 0x80000001;
    if (uint32_t Collisions = refill(Table, Site); Collisions < Fewest) {
      Fewest = Collisions;
      Best = Table.Multiplier;
    }
  }
  if (Table.Multiplier != Best) {
    Table.Multiplier = Best;
    refill(Table, Site);
  }
}

/// Makes room for a new target whose entry is taken.
void rebuildCache(Thread &Me, Slot &Site, uint32_t Targets) {
  uint32_t Wanted = 1;
  while (Targets > 1 && Wanted < Targets * EntriesPerTarget && Wanted < MostEntries)
    Wanted *= 2;

  Cache Table = cacheOf(Site);
  if (Wanted > Table.Count) {
    Table.Count = Wanted;
    // The probe can only add the table's offset.
    Table.Entries = static_cast<Entry *>(
        allocateBytesAbove(Me, Part::LookupTables, Wanted * sizeof(Entry), &Site));
  } else if (Targets > MostTargetsToSeparate) {
    return;
  }
  uint64_t Offset = addressOf(Table.Entries) - addressOf(&Site) - CacheBias;
  if (!Table.Entries || Offset > INT32_MAX)
    return;
  chooseMultiplier(Table, Site, Targets > MostTargetsToSeparate ? 4 : MultipliersToTry);
  // The probe reads the mask first, so it never applies a wide one to a narrow table.
  store(Site.CacheOffset, static_cast<uint32_t>(Offset));
  store(Site.Cache.Multiplier, Table.Multiplier);
  store(Site.Cache.Mask, Table.mask());
}

/// The latest target takes a shared entry, so that a busy one holds it most of the time.
void remember(Slot &Site, const Edge &Target) {
  if (Cache Table = cacheOf(Site); Table.Entries)
    store(Table.entryFor(Target.Target), entryOf(Site, Target));
}

auto leadsTo(uintptr_t Target) {
  return [Target](const Edge &Old) { return Old.Target == Target; };
}

Edge *addTarget(Thread &Me, Slot &Site, uintptr_t Target) {
  Function *Fn = nativeFunctionAt(Me, Target);
  if (!Fn)
    return nullptr;
  Function *Probed = load(Fn->Probed);
  Edge *New = makeEdge(Me, callerOf(Site), Site.Index, Probed ? *Probed : *Fn);
  if (!New)
    return nullptr;
  New->Target = Target;
  New = addToTrie(Site.Targets, hashPair(Target, 0), leadsTo(Target), New);
  Edge &First = *load(Site.Targets);
  uint32_t Targets = fetchAdd(First.OfSite.TargetCount, uint32_t{1}) + 1;
  // Two rebuilds at once could leave a mask that is too wide for the table.
  if (Cache Table = cacheOf(Site);
      (!Table.Entries || Table.entryFor(Target) != 0) && replace(First.OfSite.IsRebuilding, 0, 1)) {
    rebuildCache(Me, Site, Targets);
    store(First.OfSite.IsRebuilding, 0);
  }
  return New;
}

} // namespace

Edge *findTarget(Thread &Me, Slot &Site, uintptr_t Target) {
  Edge *Found = findInTrie(Site.Targets, hashPair(Target, 0), leadsTo(Target));
  if (!Found) {
    Node &Caller = callerOf(Site);
    Node *Holder = findEdgeHolder(Me, Caller);
    if (Holder != &Caller)
      return Holder ? findTarget(Me, slotsOf(*Holder)[Site.Index], Target) : nullptr;
    Found = addTarget(Me, Site, Target);
  }
  if (Found)
    remember(Site, *Found);
  return Found;
}

Edge *correctTarget(Thread &Me, Edge &Old, Function &Fn) {
  uintptr_t Target = Old.Target;
  if (Function *Unknown = nativeFunctionAt(Me, Target))
    store(Unknown->Probed, &Fn);
  if (callsIn(Old.Via.Counter) == 1)
    return &Old;
  // Earlier calls went to code that has since been unloaded, and stay with it.
  addLocally(Old.Via.Counter, int64_t{1});
  Old.Target = UINTPTR_MAX;
  Edge *New = findTarget(Me, slotsOf(*Old.Caller)[Old.SiteIndex], Target);
  if (New)
    addLocally(New->Via.Counter, int64_t{-1});
  // The caller looks at the old edge to see whether the call was timed.
  Old.Via.Counter = -UntimedBias - static_cast<int64_t>(callsIn(Old.Via.Counter));
  return New;
}

} // namespace tally::rt
