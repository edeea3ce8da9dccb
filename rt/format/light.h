// The records of light probes, which count calls but do not know the path that they are on.
//
//   Header::Sections ─► LightCode ─► LightFunction...     where each function's counters lie
//                                └► LightAddress...       which function an address leads to
//   Thread::Sections ─► LightCounters ─► areas of counters ─► LightTable...
//
// At its first call in the process, a function gets a place: an offset that holds in the area of
// every thread. A thread whose area is too short for it takes a longer one, and the old one keeps
// its counts. Around the function's place lie:
//
//   ... LightSite 1, LightSite 0, [entries], counter 0, counter 1 ...
//
// with a LightSite for each virtual or indirect site, and a counter for each other site. Entries
// are counted only where code other than a light site may call the function.

#ifndef TALLY_RT_FORMAT_LIGHT_H
#define TALLY_RT_FORMAT_LIGHT_H

#include "rt/format/section_kinds.h"

namespace tally::layout {

//===--- What compiled probes use ---------------------------------------------------------===//

/// In the writable data of a light function.
struct LightHandle {
  uint32_t FitsSpare; // whether its counters can lie around LightSparePlace
  int32_t Descriptor; // from the handle
  uint64_t Place;     // from lightPlaceWord(), or 0
};

/// A probe adds its handle's Place to the thread's word. If that carries, the area is long enough,
/// and the sum, shifted left by this much, is the address of the place. So the two loads need not
/// wait for each other, and a signal handler cannot come between an area and its length.
constexpr unsigned LightShift = 4;
constexpr uint64_t LightPlaceAlignment = uint64_t{1} << LightShift;
constexpr uint32_t LightSizeCount = LightPlaceAlignment - 1;
/// The longest holds eight million counters.
constexpr uint64_t lightAreaBytes(uint32_t Size) { return uint64_t{4096} << Size; }

constexpr uint64_t lightThreadWord(uint32_t Size, uintptr_t Area) {
  return (uint64_t{Size + 1} << (64 - LightShift)) + (Area >> LightShift);
}
/// Size is that of the shortest area that holds the function's counters.
constexpr uint64_t lightPlaceWord(uint32_t Size, uint64_t Place) {
  return (Place >> LightShift) - lightThreadWord(Size, 0);
}
constexpr uint32_t lightSizeOf(uint64_t PlaceWord) {
  return static_cast<uint32_t>(~PlaceWord >> (64 - LightShift));
}

/// Every area starts with twice this many bytes that nobody reads, for functions without a record.
constexpr uint64_t LightSparePlace = 1024;

/// Calls from one virtual or indirect site to one target. A site may have several for one target.
struct LightTarget {
  /// 0 while it is unused. Once the target's library is unloaded, it is the address of the Function
  /// that was there, plus TargetIsGone.
  uintptr_t Target;
  uint64_t Calls;
};

/// The probe looks for its target at First, and if that is another,
/// `Table + ((target * Multiplier >> 32) & Mask)` bytes after the site's start. While all are zero,
/// that leads to First again.
///
/// The first look is for speed. A store whose address depends on the target holds up the loads of
/// the callee, which the processor otherwise starts before it has even fetched the target.
struct LightSite {
  LightTarget First;
  uint32_t Multiplier;
  uint32_t Mask;
  uint32_t Table; // leads to the targets of the newest LightTable
  uint32_t Padding;
};

/// Gives the sites of a function their offsets from its place, in the order of its descriptor.
class LightOffsets {
public:
  constexpr int64_t next(SiteKind Kind) {
    if (hasTargets(Kind))
      return -static_cast<int64_t>(Below += sizeof(LightSite));
    return static_cast<int64_t>((Above += sizeof(uint64_t)) - sizeof(uint64_t));
  }
  constexpr uint64_t bytesBelow() const { return Below; }
  constexpr uint64_t bytesAbove() const { return Above; }

private:
  uint64_t Below = 0;
  uint64_t Above = sizeof(uint64_t);
};

inline LightOffsets extentOf(const Function &Fn) {
  LightOffsets Offsets;
  for (uint32_t I = 0; I < Fn.SiteCount; ++I)
    Offsets.next(kindOf(sitesOf(Fn)[I].Flags));
  return Offsets;
}

/// Spare room, which nobody reads, must suit any function with this many sites.
constexpr uint64_t lightSpareBelow(uint64_t Sites) { return Sites * sizeof(LightSite); }
constexpr uint64_t lightSpareBytes(uint64_t Sites) {
  return lightSpareBelow(Sites) + ((Sites + 1) * sizeof(uint64_t));
}

//===--- What the runtime records ---------------------------------------------------------===//

/// Capacity targets follow it. Counts never move, so a site's older tables keep theirs.
struct LightTable {
  LightTable *Previous;
  uint32_t Capacity;   // a power of two
  uint32_t Multiplier; // runtime
  uint32_t Used;       // runtime
  uint32_t Rehashes;   // runtime: how many of the site's tables were made for speed, not for room
  uint64_t SlowCalls;  // runtime: those that the probe could not count by itself
  uint64_t Padding[2];
};

/// Files have room for more sizes of area than a probe can tell apart.
constexpr uint32_t LightSizesInFile = 24;

/// One loaded copy of a function.
struct LightFunction {
  LightFunction *Previous; // of the same Size
  LightFunction *Siblings[2];
  Function *Fn;
  LightHandle *Handle; // runtime
  int32_t Descriptor;  // runtime: as in the handle
  uint32_t Size;       // of the shortest area that holds its counters
  uint64_t Place;      // in bytes from the start of an area
};

/// The start of a light function, or a target of a light site.
struct LightAddress {
  LightAddress *Previous;
  LightAddress *Siblings[2];
  uintptr_t Address;
  Function *Fn;        // null while its library is unloaded
  uint64_t IsUnloaded; // runtime
};

/// Among the header's sections.
struct LightCode {
  static constexpr SectionKind Is = SectionKind::LightCode;
  Section Head;
  LightFunction *Newest[LightSizesInFile];
  LightAddress *NewestAddress;
  /// The ticks that each of these takes, in 256ths.
  uint32_t PlaceCostQ8;
  uint32_t CountCostQ8;
  uint32_t TargetCostQ8;
  /// If it is 0, an area holds the functions of its own size only, and not those of the smaller.
  uint32_t AreasNest;
};

/// A function's counters outside the thread's areas: where it ran before the thread had one, or
/// where a call that was open at the fork goes on counting.
struct LightFrame {
  LightFrame *Previous;
  Function *Fn; // null for spare room
  char *Place;
};

/// Among a thread's sections.
struct LightCounters {
  static constexpr SectionKind Is = SectionKind::LightCounters;
  Section Head;
  char *Areas[LightSizesInFile];
  LightFrame *NewestFrame;
};

/// Another symbol of a probed function. A light site knows its callee only by a symbol.
struct Alias {
  Alias *Previous;
  const Text *Symbol;
  Function *Fn;
};

/// Among the header's sections.
struct AliasSet {
  static constexpr SectionKind Is = SectionKind::AliasSet;
  Section Head;
  Alias *Newest;
};

// Compiled probes depend on these.
static_assert(sizeof(LightHandle) == 16 && sizeof(LightTarget) == 16 && sizeof(LightSite) == 32);
// Files depend on these.
static_assert(sizeof(LightTable) == 48 && sizeof(LightFunction) == 56 && sizeof(Alias) == 24);
static_assert(sizeof(LightAddress) == 48 && sizeof(LightCode) == 232);
static_assert(sizeof(LightFrame) == 24 && sizeof(LightCounters) == 216);

constexpr bool isLight(const Function *Fn) { return Fn && (Fn->Flags & FunctionIsLight) != 0; }

/// Address is where the site was recorded, and Distance is its Table. Null if it has none.
inline LightTable *tableOf(const LightSite *Address, uint32_t Distance) {
  uintptr_t Targets = reinterpret_cast<uintptr_t>(Address) + Distance;
  return reinterpret_cast<LightTable *>(Distance != 0 ? Targets - sizeof(LightTable) : 0);
}
inline LightTarget *targetsOf(LightTable &Table) {
  return reinterpret_cast<LightTarget *>(&Table + 1);
}
inline const LightTarget *targetsOf(const LightTable &Table) {
  return reinterpret_cast<const LightTarget *>(&Table + 1);
}

} // namespace tally::layout

#endif
