// Finds the counters of a thread's light probes. Like any walk it trusts no record, and its time
// stays in proportion to the size of the image.

#ifndef TALLY_RT_FORMAT_LIGHT_WALK_H
#define TALLY_RT_FORMAT_LIGHT_WALK_H

#include "rt/format/atomics.h"
#include "rt/format/light.h"
#include "rt/format/list_walk.h"

namespace tally {

/// Its pointers are into the image, which also holds all of Fn's sites.
struct LightCounter {
  const layout::Function *Fn;
  uint32_t SiteIndex;      // 1 and up among Fn's sites, or 0 for its entries
  const uintptr_t *Target; // null unless the site is virtual or indirect
  const uint64_t *Calls;
};

class LightWalk {
public:
  LightWalk(const Image &Records, ListWalk &Lists) : Records(Records), Lists(Lists) {}

  /// A site may have several counters. Most are zero.
  template <typename Action>
  void forEachCounter(const layout::LightCode &Code, const layout::Thread &Record, Action Visit) {
    const auto *Counters = Lists.findSection<layout::LightCounters>(Record.Sections);
    if (!Counters)
      return;
    for (uint32_t Size = 0; Size < layout::LightSizesInFile; ++Size) {
      auto Start = reinterpret_cast<uintptr_t>(rt::load(Counters->Areas[Size]));
      for (uint32_t Needed = Code.AreasNest != 0 ? 0 : Size; Start != 0 && Needed <= Size;
           ++Needed) {
        // Every area goes through these lists, so it is the counters that count against the image.
        const auto *Copy = Records.find(rt::load(Code.Newest[Needed]));
        while (Copy && function(Copy->Fn, Start + Copy->Place, Visit))
          Copy = Records.find(Copy->Previous);
      }
    }
    Lists.forEach(Counters->NewestFrame, [&](const layout::LightFrame &Frame) {
      function(Frame.Fn, reinterpret_cast<uintptr_t>(Frame.Place), Visit);
    });
  }

private:
  template <typename Record> const Record *take(uintptr_t Address) {
    const Record *Found = Records.find(reinterpret_cast<const Record *>(Address));
    return Found && Lists.spend(sizeof(Record)) ? Found : nullptr;
  }

  template <typename Action>
  bool function(const layout::Function *Address, uintptr_t Place, Action &Visit) {
    const layout::Function *Fn = Records.find(Address);
    uint32_t SiteCount = Fn ? Fn->SiteCount : 0;
    const auto *Entries = take<uint64_t>(Place);
    if (!Entries || !Records.find(Address, SiteCount * sizeof(layout::Site)))
      return false;
    Visit(LightCounter{Fn, 0, nullptr, Entries});
    layout::LightOffsets Offsets;
    for (uint32_t Index = 1; Index <= SiteCount; ++Index) {
      layout::SiteKind Kind = layout::kindOf(layout::sitesOf(*Fn)[Index - 1].Flags);
      uintptr_t At = Place + static_cast<uintptr_t>(Offsets.next(Kind));
      if (layout::hasTargets(Kind)) {
        if (!targets(*Fn, Index, At, Visit))
          return false;
      } else if (const auto *Calls = take<uint64_t>(At)) {
        Visit(LightCounter{Fn, Index, nullptr, Calls});
      } else {
        return false;
      }
    }
    return true;
  }

  template <typename Action>
  bool targets(const layout::Function &Fn, uint32_t Index, uintptr_t At, Action &Visit) {
    using namespace layout;
    const auto *Site = take<LightSite>(At);
    if (!Site)
      return false;
    auto Show = [&](const LightTarget &One) {
      if (rt::load(One.Target) != 0)
        Visit(LightCounter{&Fn, Index, &One.Target, &One.Calls});
    };
    Show(Site->First);
    Lists.forEach(tableOf(reinterpret_cast<const LightSite *>(At), rt::load(Site->Table)),
                  [&](const LightTable &Table) {
                    uint64_t Capacity = Table.Capacity;
                    uint64_t Bytes = Capacity * sizeof(LightTarget);
                    if (Bytes <= Records.bytesFrom(&Table + 1) && Lists.spend(Bytes))
                      for (uint64_t I = 0; I < Capacity; ++I)
                        Show(targetsOf(Table)[I]);
                  });
    return true;
  }

  const Image &Records;
  ListWalk &Lists;
};

} // namespace tally

#endif
