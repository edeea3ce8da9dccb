// See places.h.

#include "rt/light/places.h"

#include "rt/calls/functions.h"
#include "rt/calls/stack_words.h"
#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/light/addresses.h"
#include "rt/light/costs.h"
#include "rt/light/spare.h"
#include "rt/store/arena.h"
#include "rt/store/sections.h"

#include <utility>

namespace tally::rt {

using namespace layout;

LightCode *TheLightCode;

namespace {

constexpr uint32_t SpareWord = LightChunkCount;

LightFunction *Placed;
/// The chunk that is being filled, and in the low half how many of its bytes are taken.
uint64_t Filled;
bool IsInheriting;
TALLY_THREAD_LOCAL LightCounters *OwnCounters;

/// The runtime's thread-local storage is static, so this is the same on every thread.
int32_t offsetOfWord(uint32_t Chunk) {
  return static_cast<int32_t>(reinterpret_cast<uintptr_t>(&LightWords[Chunk]) -
                              reinterpret_cast<uintptr_t>(__builtin_thread_pointer()));
}

const Descriptor &descriptorOf(const LightHandle &Handle) {
  return *reinterpret_cast<const Descriptor *>(reinterpret_cast<intptr_t>(&Handle) +
                                               Handle.Descriptor);
}

LightOffsets extentOf(const Function &Fn) {
  LightOffsets Offsets;
  for (uint32_t I = 0; I < Fn.SiteCount; ++I)
    Offsets.next(kindOf(sitesOf(Fn)[I].Flags));
  return Offsets;
}

LightCode *openLightCode(Thread &Me) {
  if (auto *New = load(TheLightCode) ? nullptr : allocate<LightCode>(Me, Part::Functions)) {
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
    Function *Callee = nativeFunction(Me, *Call->CalleeSymbol, &Fn);
    if (!Callee)
      return false;
    store(Call->Callee, Callee);
  }
  return true;
}

bool choosePlace(LightFunction &New) {
  LightOffsets Extent = extentOf(*New.Fn);
  uint64_t Size = Extent.bytesBelow() + Extent.bytesAbove();
  for (;;) {
    uint64_t Old = load(Filled);
    auto Chunk = static_cast<uint32_t>(Old >> 32);
    uint64_t Start = static_cast<uint32_t>(Old);
    for (; Chunk < LightChunkCount && Start + Size > lightChunkBytes(Chunk); ++Chunk)
      Start = 0;
    if (Chunk == LightChunkCount)
      return false;
    New.Chunk = Chunk;
    New.Place = Start + Extent.bytesBelow();
    if (replace(Filled, Old, (uint64_t{Chunk} << 32) + Start + Size))
      return true;
  }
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
    pushOnList(Code->Newest[New->Chunk], *New);
    return New;
  });
  if (Copy)
    noteEntry(Me, addressIn(Described, Described.Entry), *Copy->Fn);
  return Copy;
}

/// Threads may disagree on whether there was room, and the first to set Word decides.
void prepare(LightHandle &Handle, uint32_t Chunk, uint64_t Place) {
  replace(Handle.Word, 0, offsetOfWord(Chunk));
  if (load(Handle.Word) == offsetOfWord(Chunk))
    store(Handle.Offset, LightIsReady | Place);
}

/// Returns 0 if the thread has no such chunk and cannot get one.
uintptr_t findChunk(Thread &Me, uint32_t Chunk) {
  LightCounters *Counters = OwnCounters ? OwnCounters : openCounters(Me);
  if (!Counters || Chunk == SpareWord)
    return 0;
  if (!load(Counters->Chunks[Chunk])) {
    void *New = allocateBytes(Me, Part::Slots, lightChunkBytes(Chunk));
    // The limit is for paths, which can be cut. Counts must be kept in any case.
    fetchAdd(BytesOutsideLimit, New ? lightChunkBytes(Chunk) : 0);
    replace(Counters->Chunks[Chunk], nullptr, static_cast<char *>(New));
    noteSignsOfLife(Me);
  }
  return reinterpret_cast<uintptr_t>(load(Counters->Chunks[Chunk]));
}

/// What a forked child does with its parent's places.
class Heir {
public:
  Heir(Thread &Me, const ParentMapping &Parent, const LightCounters *Counters)
      : Me(Me), Parent(Parent), Old(Parent.find(Counters)),
        IsHeld(static_cast<uint8_t *>(mapMemory(markBytes()))) {
    for (uintptr_t &Page : ReadablePages)
      store(Page, 0);
    forEachWordOnStack([&](uintptr_t Word) {
      if (uint64_t Index = indexOf(Word); IsHeld && Index / 8 < markBytes())
        IsHeld[Index / 8] |= static_cast<uint8_t>(1U << (Index % 8));
    });
  }
  ~Heir() {
    if (IsHeld)
      sys(SYS_munmap, IsHeld, markBytes());
  }
  Heir(const Heir &) = delete;
  Heir &operator=(const Heir &) = delete;

  void takeFunctions(const LightFunction *Address) {
    // The parent goes on, and may link records that lie past what the child has of it.
    while (const LightFunction *Copy = Parent.find(Address)) {
      if (!Parent.find(&Address->Place))
        return;
      reset(*Copy);
      if (Old && Old->Chunks[Copy->Chunk])
        keepIfOpen(Copy->Fn, Old->Chunks[Copy->Chunk] + Copy->Place);
      takeFunctions(Copy->Siblings[1]);
      Address = Copy->Siblings[0];
    }
  }

  void takeFrames() {
    for (const LightFrame *Frame = Old ? Parent.find(Old->NewestFrame) : nullptr; Frame;
         Frame = Parent.find(Frame->Previous))
      keepIfOpen(Frame->Fn, Frame->Place);
  }

private:
  uint64_t markBytes() const { return Parent.Size / sizeof(uint64_t) / 8; }
  static uint64_t indexOf(uintptr_t Address) {
    return (Address - reinterpret_cast<uintptr_t>(TheHeader)) / sizeof(uint64_t);
  }

  /// Its library may have been unloaded, and anything may lie there now.
  void reset(const LightFunction &Copy) {
    constexpr uintptr_t SmallestPage = 4096;
    LightHandle &Handle = *Copy.Handle;
    uintptr_t Page = reinterpret_cast<uintptr_t>(&Handle) / SmallestPage;
    uintptr_t &Checked = ReadablePages[Page % std::size(ReadablePages)];
    if (Checked != Page && !isReadable(&Handle))
      return;
    Checked = Page;
    if (Handle.Word == offsetOfWord(Copy.Chunk) && Handle.Descriptor == Copy.Descriptor) {
      Handle.Offset = 0;
      Handle.Word = 0;
    }
  }

  /// A word that only looks like a place costs a few unused records.
  void keepIfOpen(const Function *Address, char *Place) {
    uint64_t Index = indexOf(reinterpret_cast<uintptr_t>(Place));
    if (!IsHeld || Index / 8 >= markBytes() || (IsHeld[Index / 8] >> (Index % 8) & 1) == 0)
      return;
    Function *Fn = openLightCode(Me) ? inheritFunction(Me, Parent, Address) : nullptr;
    bool HasRoom = Fn && nameCallees(Me, *Fn) && (OwnCounters || openCounters(Me));
    auto *Frame = HasRoom ? allocate<LightFrame>(Me, Part::Functions) : nullptr;
    if (!Frame) {
      raiseFlag(CallsWereLost);
      return;
    }
    LightOffsets Extent = extentOf(*Fn);
    claimInherited(Place - Extent.bytesBelow(), Extent.bytesBelow() + Extent.bytesAbove());
    bytesOf(Me, Part::Slots) += Extent.bytesBelow() + Extent.bytesAbove();
    noteEntry(Me, Fn->LoadedAt, *Fn);
    Frame->Fn = Fn;
    Frame->Place = Place;
    pushOnList(OwnCounters->NewestFrame, *Frame);
  }

  Thread &Me;
  const ParentMapping &Parent;
  const LightCounters *Old;
  uint8_t *IsHeld; // a bit for each word of the mapping, set if an open frame holds its address
  uintptr_t ReadablePages[64];
};

} // namespace

uintptr_t findLightPlace(LightHandle &Handle) {
  const Descriptor &Described = descriptorOf(Handle);
  Thread *Me = currentThread();
  // Where recording will go on later, the probes must keep coming here.
  if (!hasGivenUp() && (load(IsInheriting) || (!Me && (IsMuted || !mappingIsExhausted()))))
    return sparePlaceOf(Described);
  if (load(Handle.Offset) == 0) {
    if (const LightFunction *Copy = Me ? placeFunction(*Me, Handle) : nullptr)
      prepare(Handle, Copy->Chunk, Copy->Place);
    else if (Described.Spare == 0)
      prepare(Handle, SpareWord, 0);
  }
  uint64_t Offset = load(Handle.Offset);
  uint32_t Chunk = (load(Handle.Word) - offsetOfWord(0)) / static_cast<int32_t>(sizeof(uint64_t));
  uintptr_t Start = Me && Offset != 0 ? findChunk(*Me, Chunk) : 0;
  if (Start == 0 && Me)
    raiseFlag(CallsWereLost);
  if (Start == 0 && Offset != 0)
    Start = Chunk == SpareWord ? sharedSparePlace() : spareChunk(Chunk);
  if (Start == 0)
    return sparePlaceOf(Described);
  store(LightWords[Chunk], LightIsReady | Start);
  return Start + (Offset - LightIsReady);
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
  if (const LightFunction *Root = std::exchange(Placed, nullptr); Root && Parent.Size != 0) {
    Heir Child(Me, Parent, Counters);
    Child.takeFunctions(Root);
    Child.takeFrames();
    Filled = 0;
    forgetSpareChunks();
  } else if (Root) {
    raiseFlag(CallsWereLost);
  }
  store(IsInheriting, false);
}

} // namespace tally::rt
