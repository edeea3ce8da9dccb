// See targets.h.
//
// The probe checks whatever edge the cache gives it, so the cache may be changed at any time, as
// long as each entry is zero or leads to one of the site's edges.

#include "rt/calls/targets.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/calls/tree.h"
#include "rt/format/hash.h"
#include "rt/format/probes.h"
#include "rt/os/loaded_code.h"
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

Entry *entriesOf(TargetCache &Table) { return reinterpret_cast<Entry *>(&Table + 1); }
uint32_t sizeOf(const TargetCache &Table) { return (Table.Mask / sizeof(Entry)) + 1; }

Entry &entryFor(TargetCache &Table, uintptr_t Target) {
  return entriesOf(Table)[((Target * Table.Multiplier >> 32) & Table.Mask) / sizeof(Entry)];
}

Entry entryOf(TargetCache &Table, const Edge &Target) {
  return addressOf(&Target.Via) - addressOf(entriesOf(Table));
}

TargetCache *cacheOf(const Slot &Site) {
  uint32_t Distance = load(Site.ToCache);
  return Distance != 0 ? reinterpret_cast<TargetCache *>(addressOf(&Site) + Distance) - 1 : nullptr;
}

/// Returns how many targets found their entry taken.
uint32_t refill(TargetCache &Table, Slot &Site) {
  for (uint32_t I = 0; I < sizeOf(Table); ++I)
    store(entriesOf(Table)[I], 0);
  uint32_t Collisions = 0;
  forEachInTrie(load(Site.Targets), [&](const Edge &Target) {
    Entry &Place = entryFor(Table, Target.Target);
    Collisions += Place != 0 ? 1 : 0;
    store(Place, entryOf(Table, Target));
  });
  return Collisions;
}

void chooseMultiplier(TargetCache &Table, Slot &Site, uint32_t Tries) {
  uint32_t Best = 0;
  uint32_t Fewest = UINT32_MAX;
  for (uint32_t Try = 1; Try <= Tries && Fewest != 0; ++Try) {
    store(Table.Multiplier, static_cast<uint32_t>(hashPair(Try, 0)) | 0x80000001);
    if (uint32_t Collisions = refill(Table, Site); Collisions < Fewest) {
      Fewest = Collisions;
      Best = Table.Multiplier;
    }
  }
  if (Table.Multiplier != Best) {
    store(Table.Multiplier, Best);
    refill(Table, Site);
  }
}

/// Makes room for a new target whose entry is taken.
void rebuildCache(Thread &Me, Slot &Site, uint32_t Targets) {
  uint32_t Wanted = 1;
  while (Wanted < Targets * EntriesPerTarget && Wanted < MostEntries)
    Wanted *= 2;

  TargetCache *Table = cacheOf(Site);
  if (!Table || Wanted > sizeOf(*Table)) {
    // The probe can only add the table's distance.
    Table = static_cast<TargetCache *>(allocateBytesAbove(
        Me, Part::LookupTables, sizeof(TargetCache) + (Wanted * sizeof(Entry)), &Site));
    if (!Table)
      return;
    Table->Site = &Site;
    Table->Mask = (Wanted - 1) * sizeof(Entry);
  } else if (Targets > MostTargetsToSeparate) {
    return;
  }
  uint64_t Distance = addressOf(entriesOf(*Table)) - addressOf(&Site);
  if (Distance > UINT32_MAX)
    return;
  chooseMultiplier(*Table, Site, Targets > MostTargetsToSeparate ? 4 : MultipliersToTry);
  store(Site.ToCache, static_cast<uint32_t>(Distance));
}

/// False if the edge is out of the probe's reach, as one may be once the profile cannot grow.
bool makeBusiest(Slot &Site, const Edge &Target) {
  auto Distance = static_cast<int64_t>(addressOf(&Target.Via) - addressOf(&Site));
  if (Distance != static_cast<int32_t>(Distance))
    return false;
  store(Site.ToBusiest, static_cast<int32_t>(Distance));
  return true;
}

/// The latest target takes a shared entry, so that a busy one holds it most of the time.
void remember(Slot &Site, const Edge &Target) {
  if (TargetCache *Table = cacheOf(Site))
    store(entryFor(*Table, Target.Target), entryOf(*Table, Target));
  else
    makeBusiest(Site, Target);
}

auto leadsTo(uintptr_t Target) {
  return [Target](const Edge &Old) { return Old.Target == Target; };
}

Edge *addTarget(Thread &Me, Slot &Site, uintptr_t Target) {
  Function *Fn = nativeFunctionAt(Me, Target);
  if (!Fn)
    return nullptr;
  Function *Probed = load(Fn->Probed);
  Fn = Probed ? Probed : Fn;
  // A library that is loaded again and again must not take a new edge each time.
  if (Edge *Old = findInTrie(Site.Targets, hashPair(Target, 0), [&](const Edge &One) {
        return One.Target == (Target | TargetIsGone) && nodeAt(One.Via.Callee).Fn == Fn;
      })) {
    store(Old->Target, Target);
    return Old;
  }
  Edge *New = makeEdge(Me, callerOf(Site), Site.Index, *Fn);
  if (!New)
    return nullptr;
  New->Target = Target;
  New = addToTrie(Site.Targets, hashPair(Target, 0), leadsTo(Target), New);
  uint32_t Targets = fetchAdd(load(Site.Targets)->TargetCount, uint32_t{1}) + 1;
  if (TargetCache *Table = cacheOf(Site);
      Table ? entryFor(*Table, Target) != 0 : Targets > 1 || !makeBusiest(Site, *New))
    rebuildCache(Me, Site, Targets);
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

void preferIfBusiest(const Edge &Seen) {
  Node *Caller = load(Seen.Caller);
  if (!Caller || Seen.SiteIndex == 0)
    return;
  Slot &Site = slotsOf(*Caller)[Seen.SiteIndex];
  const auto &Preferred = *reinterpret_cast<const Slot *>(addressOf(&Site) + load(Site.ToBusiest));
  if (callsIn(load(Seen.Via.Counter)) > callsIn(load(Preferred.Counter)))
    makeBusiest(Site, Seen);
}

Edge *correctTarget(Thread &Me, Edge &Old, Function &Fn) {
  uintptr_t Target = Old.Target;
  if (Function *Unknown = nativeFunctionAt(Me, Target); Unknown && Unknown != &Fn)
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

void retireUnloadedEdges() {
  if (!ownsProfile())
    return;
  // Most calls unload nothing that a site has called, and there are far fewer functions than edges.
  uintptr_t Lowest = UINTPTR_MAX;
  uintptr_t Highest = 0;
  forEachFunction([&](const Function &Fn) {
    if (isNative(Fn) && Fn.File && Fn.File != TheHeader->Executable &&
        !findLoadedObject(Fn.LoadedAt).IsKnown) {
      Lowest = std::min(Lowest, Fn.LoadedAt);
      Highest = std::max(Highest, Fn.LoadedAt);
    }
  });
  for (Thread *Each = load(TheHeader->NewestThread); Each && Highest != 0; Each = Each->Previous)
    for (Edge *One = load(Each->NewestEdge); One; One = One->Previous)
      if (uintptr_t Target = load(One->Target); One->SiteIndex != 0 && Target >= Lowest &&
                                                Target <= Highest &&
                                                !findLoadedObject(Target).IsKnown)
        replace(One->Target, Target, Target | TargetIsGone);
}

} // namespace tally::rt
