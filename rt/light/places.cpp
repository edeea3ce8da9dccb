// See places.h.

#include "rt/light/places.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/light/addresses.h"
#include "rt/light/areas.h"
#include "rt/light/costs.h"
#include "rt/light/open_calls.h"
#include "rt/light/spare.h"
#include "rt/store/arena.h"
#include "rt/store/holes.h"
#include "rt/store/sections.h"

#include <utility>

namespace tally::rt {

using namespace layout;

LightCode *TheLightCode;

namespace {

/// In the handle of a function that has no record and is too large for an area's spare room. No
/// thread's word carries with it.
constexpr uint64_t NoPlace = 1;

LightFunction *Placed;
/// How many bytes of an area the places take, after the spare room.
uint64_t Filled;
bool IsInheriting;
bool MayLoseInheritedCalls;
/// Some handle leads to spare room for good, and does so in a forked child too.
bool AnyIsRefused;

const Descriptor &descriptorOf(const LightHandle &Handle) {
  return *reinterpret_cast<const Descriptor *>(reinterpret_cast<intptr_t>(&Handle) +
                                               Handle.Descriptor);
}

LightCode *openLightCode(Thread &Me) {
  if (auto *New = load(TheLightCode) ? nullptr : allocate<LightCode>(Me, Part::Functions)) {
    New->AreasNest = 1;
    calibrateLightProbes(*New);
    if (replace(TheLightCode, nullptr, New))
      addSection(TheHeader->Sections, *New);
  }
  return load(TheLightCode);
}

/// Any callee counts as native until the reader finds a probed function of that name.
bool nameCallees(Thread &Me, Function &Fn) {
  for (Site *Call = sitesOf(Fn); Call < sitesOf(Fn) + Fn.SiteCount; ++Call) {
    if (!Call->CalleeSymbol || load(Call->Callee))
      continue;
    noteCalleeOfLightSite(viewOf(Call->CalleeSymbol));
    Function *Callee = nativeFunction(Me, *Call->CalleeSymbol, &Fn);
    if (!Callee)
      return false;
    store(Call->Callee, Callee);
  }
  return true;
}

bool choosePlace(LightFunction &New) {
  LightOffsets Extent = extentOf(*New.Fn);
  uint64_t Bytes = roundUp(Extent.bytesBelow() + Extent.bytesAbove(), LightPlaceAlignment);
  uint64_t Start = (2 * LightSparePlace) + fetchAdd(Filled, Bytes);
  New.Place = Start + Extent.bytesBelow();
  while (New.Size < LightSizeCount && Start + Bytes > lightAreaBytes(New.Size))
    ++New.Size;
  return New.Size < LightSizeCount;
}

uint64_t keyOf(const LightHandle &Handle) {
  return hashPair(reinterpret_cast<uintptr_t>(&Handle), hashOf(descriptorOf(Handle)));
}

/// A library that is loaded again at the same address gets its old places back.
auto isCopyWith(const LightHandle &Handle) {
  return [&Handle](const LightFunction &Old) {
    return Old.Handle == &Handle && Old.Descriptor == Handle.Descriptor &&
           Old.Fn->Hash == hashOf(descriptorOf(Handle));
  };
}

LightFunction *placeFunction(Thread &Me, LightHandle &Handle) {
  const Descriptor &Described = descriptorOf(Handle);
  LightFunction *Copy = findOrAdd(Placed, keyOf(Handle), isCopyWith(Handle), [&] {
    LightCode *Code = openLightCode(Me);
    Function *Fn = Code ? probedFunction(Me, Described) : nullptr;
    // Once the profile cannot grow, functions are described outside it.
    bool IsRecorded = Fn && nameCallees(Me, *Fn) && !mappingIsExhausted();
    auto *New = IsRecorded ? allocate<LightFunction>(Me, Part::Functions) : nullptr;
    if (!New)
      return New;
    New->Fn = Fn;
    New->Handle = &Handle;
    New->Descriptor = Handle.Descriptor;
    if (!choosePlace(*New))
      return static_cast<LightFunction *>(nullptr);
    noteAliases(Me, Described, *Fn);
    pushOnList(Code->Newest[New->Size], *New);
    return New;
  });
  if (Copy)
    noteEntry(Me, addressIn(Described, Described.Entry), *Copy->Fn);
  return Copy;
}

/// Threads may disagree on whether there was room, and the first decides.
void prepare(Thread *Me, LightHandle &Handle) {
  if (const LightFunction *Copy = Me ? placeFunction(*Me, Handle) : nullptr) {
    replace(Handle.Place, 0, lightPlaceWord(Copy->Size, Copy->Place));
    return;
  }
  if (Me)
    raiseFlag(CallsWereLost);
  store(AnyIsRefused, true);
  replace(Handle.Place, 0, Handle.FitsSpare != 0 ? lightPlaceWord(0, LightSparePlace) : NoPlace);
}

/// As a probe works it out. 0 if the area is too short.
uintptr_t addressOf(uint64_t PlaceWord, uint64_t ThreadWord) {
  uint64_t Sum = 0;
  return __builtin_add_overflow(PlaceWord, ThreadWord, &Sum) ? Sum << LightShift : 0;
}

/// Fn is null for spare room. False when memory has run out.
bool addFrame(Thread &Me, Function *Fn, char *Place) {
  bool IsNamed = openLightCode(Me) && (!Fn || nameCallees(Me, *Fn));
  LightCounters *Counters = IsNamed ? openCounters(Me) : nullptr;
  auto *Frame = Counters ? allocate<LightFrame>(Me, Part::Functions) : nullptr;
  if (!Frame)
    return false;
  if (Fn)
    noteEntry(Me, Fn->LoadedAt, *Fn);
  Frame->Fn = Fn;
  Frame->Place = Place;
  pushOnList(Counters->NewestFrame, *Frame);
  return true;
}

} // namespace

uintptr_t findLightPlace(LightHandle &Handle) {
  const Descriptor &Described = descriptorOf(Handle);
  Thread *Me = currentThread();
  // Where recording will go on later, the probes must keep coming here.
  if (!hasGivenUp() && (load(IsInheriting) || (!Me && (IsMuted || !mappingIsExhausted()))))
    return sparePlaceOf(Described);
  noteStack();
  if (load(Handle.Place) == 0)
    prepare(Me, Handle);
  uint64_t Place = load(Handle.Place);
  if (Place == NoPlace)
    return lastingSparePlaceOf(Described);
  if (uintptr_t Piece = Me ? findPiece(*Me, Handle) : 0)
    return Piece;
  uint64_t Own = Me ? findArea(*Me, lightSizeOf(Place)) : 0;
  store(LightWord, Own);
  if (uintptr_t Address = addressOf(Place, Own))
    return Address;
  if (Me)
    raiseFlag(CallsWereLost);
  // The functions that fit the thread's own area go on being counted.
  uint64_t Spare = spareArea(lightSizeOf(Place));
  store(LightSpareWord, Spare);
  store(LightWord, Own != 0 ? Own : Spare);
  return Spare != 0 ? addressOf(Place, Spare) : sparePlaceOf(Described);
}

Function *functionOf(const LightHandle &Handle) {
  LightFunction *Copy = findInTrie(Placed, keyOf(Handle), isCopyWith(Handle));
  return Copy ? Copy->Fn : nullptr;
}

void forgetLightCodeInChild() {
  IsInheriting = true;
  TheLightCode = nullptr;
  forgetAddressesInChild();
}

void inheritLightCalls(Thread &Me, const ParentMapping &Parent) {
  const LightCounters *Counters = forgetCountersInChild();
  const LightFunction *Root = std::exchange(Placed, nullptr);
  // A process that has placed no function may still have open calls from its own parent.
  bool HasCounted = Root || Counters;
  if (HasCounted && Parent.Size != 0) {
    keepOpenLightCalls(Me, Parent, {Root, Counters, AnyIsRefused}, addFrame);
    MayLoseInheritedCalls = true;
    Filled = 0;
    forgetSpareAreas();
  }
  if (AnyIsRefused || (HasCounted && Parent.Size == 0))
    raiseFlag(CallsWereLost);
  store(IsInheriting, false);
}

void checkForLostLightCalls() {
  if (!load(MayLoseInheritedCalls) || !holesHaveCounts())
    return;
  store(MayLoseInheritedCalls, false);
  raiseFlag(CallsWereLost);
}

} // namespace tally::rt
