// See places.h.

#include "rt/light/places.h"

#include "rt/calls/arrival.h"
#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/light/addresses.h"
#include "rt/light/costs.h"
#include "rt/light/open_calls.h"
#include "rt/light/spare.h"
#include "rt/store/arena.h"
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
/// Some handle leads to spare room for good, and does so in a forked child too.
bool AnyIsRefused;
TALLY_THREAD_LOCAL LightCounters *OwnCounters;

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

LightCounters *openCounters(Thread &Me) {
  SignalsBlocked Blocked;
  // The thread may have taken its record over from one that has ended.
  OwnCounters = findSection<LightCounters>(Me.Sections);
  if (auto *New = OwnCounters ? nullptr : allocate<LightCounters>(Me, Part::Threads)) {
    addSection(Me.Sections, *New);
    OwnCounters = New;
  }
  // A function with a node finds a known callback quickly only from a position in the tree.
  if (Position == &Nowhere)
    Position = &Me.Root->Self;
  return OwnCounters;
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
  if (Copy) {
    noteEntry(Me, addressIn(Described, Described.Entry), *Copy->Fn);
    noteArrivalAt(Me, addressIn(Described, Described.Entry));
  }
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

char *allocateArea(Thread &Me, uint64_t Bytes) {
  // The thread's arena would not align it as its word needs.
  auto *New = static_cast<char *>(reserve(Bytes));
  addLocally(bytesOf(Me, Part::Slots), New ? Bytes : 0);
  // The limit is for paths, which can be cut. Counts must be kept in any case.
  fetchAdd(BytesOutsideLimit, New ? Bytes : 0);
  return New;
}

/// The word for the thread's longest area, which is of the Wanted size if it can be. 0 if the
/// thread has none.
uint64_t findArea(Thread &Me, uint32_t Wanted) {
  LightCounters *Counters = OwnCounters ? OwnCounters : openCounters(Me);
  for (uint32_t Size = LightSizeCount; Counters && Size-- > 0;) {
    if (Size == Wanted && !load(Counters->Areas[Size])) {
      replace(Counters->Areas[Size], nullptr, allocateArea(Me, lightAreaBytes(Size)));
      noteSignsOfLife(Me);
    }
    if (const char *Area = load(Counters->Areas[Size]))
      return lightThreadWord(Size, reinterpret_cast<uintptr_t>(Area));
  }
  return 0;
}

/// As a probe works it out. 0 if the area is too short.
uintptr_t addressOf(uint64_t PlaceWord, uint64_t ThreadWord) {
  uint64_t Sum = 0;
  return __builtin_add_overflow(PlaceWord, ThreadWord, &Sum) ? Sum << LightShift : 0;
}

/// Fn is null for spare room. False when memory has run out.
bool addFrame(Thread &Me, Function *Fn, char *Place) {
  bool HasRoom =
      openLightCode(Me) && (!Fn || nameCallees(Me, *Fn)) && (OwnCounters || openCounters(Me));
  auto *Frame = HasRoom ? allocate<LightFrame>(Me, Part::Functions) : nullptr;
  if (!Frame)
    return false;
  if (Fn)
    noteEntry(Me, Fn->LoadedAt, *Fn);
  Frame->Fn = Fn;
  Frame->Place = Place;
  pushOnList(OwnCounters->NewestFrame, *Frame);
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
  const LightCounters *Counters = std::exchange(OwnCounters, nullptr);
  const LightFunction *Root = std::exchange(Placed, nullptr);
  // A process that has placed no function may still have open calls from its own parent.
  bool HasCounted = Root || Counters;
  if (HasCounted && Parent.Size != 0) {
    keepOpenLightCalls(Me, Parent, {Root, Counters, AnyIsRefused}, addFrame);
    Filled = 0;
    forgetSpareAreas();
  }
  if (AnyIsRefused || (HasCounted && Parent.Size == 0))
    raiseFlag(CallsWereLost);
  store(IsInheriting, false);
}

} // namespace tally::rt
