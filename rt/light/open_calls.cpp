// See open_calls.h.

#include "rt/light/open_calls.h"

#include "rt/calls/functions.h"
#include "rt/calls/stack_words.h"
#include "rt/store/arena.h"

#include <algorithm>
#include <sys/auxv.h>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

/// Whether calls may be open on stacks that a forked child cannot find, as fibers' are.
bool HasOtherStacks;
/// As much of the thread's own stack as it has been seen to use.
TALLY_THREAD_LOCAL uintptr_t StackTop;
TALLY_THREAD_LOCAL uintptr_t StackBottom;

constexpr uintptr_t SmallestPage = 4096;

class Heir {
public:
  Heir(Thread &Me, const ParentMapping &Parent, const ParentPlaces &Places, FrameAdder AddFrame)
      : Me(Me), Parent(Parent), Places(Places), AddFrame(AddFrame),
        IsHeld(static_cast<uint8_t *>(mapMemory(markBytes()))) {
    for (uintptr_t &Page : ReadablePages)
      store(Page, 0);
    auto Mark = [&](uintptr_t Word) {
      if (uint64_t Index = indexOf(Word); IsHeld && Index / 8 < markBytes())
        IsHeld[Index / 8] |= static_cast<uint8_t>(1U << (Index % 8));
    };
    forEachWordOnStack(Mark);
    // A fiber's stack may lie within its thread's, above calls that are still open.
    if (!HasOtherStacks)
      forEachWordBetween(StackBottom, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)),
                         Mark);
  }
  ~Heir() {
    if (IsHeld)
      sys(SYS_munmap, IsHeld, markBytes());
  }
  Heir(const Heir &) = delete;
  Heir &operator=(const Heir &) = delete;

  void takeFromOwnThread() {
    const LightCounters *Old = Parent.find(Places.Counters);
    forEachFunction(Places.Root, [&](const LightFunction &Copy) {
      bool MayBeElsewhere = reset(Copy) && HasOtherStacks;
      if (Old)
        takeFunction(*Old, Copy, MayBeElsewhere);
    });
    if (Old)
      takeFrames(*Old, HasOtherStacks);
  }

  /// The fiber that has forked may have begun some of its calls on them.
  void takeFromOtherThreads() {
    for (const Thread *Other = Parent.find(Parent.find(TheHeader)->NewestThread); Other;
         Other = Parent.find(Other->Previous)) {
      const Section *Part = Parent.find(Other->Sections);
      while (Part && Part->Kind != LightCounters::Is)
        Part = Parent.find(Part->Previous);
      const auto *Old = reinterpret_cast<const LightCounters *>(Part);
      if (!Old || Old == Parent.find(Places.Counters))
        continue;
      if (holdsAnyPlaceIn(*Old))
        forEachFunction(Places.Root,
                        [&](const LightFunction &Copy) { takeFunction(*Old, Copy, false); });
      takeFrames(*Old, false);
    }
  }

private:
  template <typename Action> void forEachFunction(const LightFunction *Address, const Action &Act) {
    // The parent goes on, and may link records that lie past what the child has of it.
    while (const LightFunction *Copy = Parent.find(Address)) {
      if (!Parent.find(&Address->Place))
        return;
      Act(*Copy);
      forEachFunction(Copy->Siblings[1], Act);
      Address = Copy->Siblings[0];
    }
  }

  void takeFunction(const LightCounters &Old, const LightFunction &Copy, bool MayBeElsewhere) {
    for (uint32_t Size = Copy.Size; Size < LightSizeCount; ++Size)
      if (char *Area = Old.Areas[Size])
        keepIfOpen(Copy.Fn, Area + Copy.Place,
                   MayBeElsewhere && hasCalled(Copy.Fn, Area + Copy.Place));
  }

  void takeFrames(const LightCounters &Old, bool MayBeElsewhere) {
    for (const LightFrame *Frame = Parent.find(Old.NewestFrame); Frame;
         Frame = Parent.find(Frame->Previous))
      keepIfOpen(Frame->Fn, Frame->Place, MayBeElsewhere);
    for (uint32_t Size = 0; Size < LightSizeCount; ++Size)
      if (Old.Areas[Size])
        keepIfOpen(nullptr, Old.Areas[Size] + LightSparePlace,
                   MayBeElsewhere && Places.UsesSpareRoom);
  }

  bool holdsAnyPlaceIn(const LightCounters &Old) const {
    for (uint32_t Size = 0; IsHeld && Size < LightSizeCount; ++Size)
      if (auto Start = reinterpret_cast<uintptr_t>(Old.Areas[Size])) {
        auto MarkOf = [&](uintptr_t At) { return IsHeld + std::min(indexOf(At) / 8, markBytes()); };
        if (std::any_of(MarkOf(Start), MarkOf(Start + lightAreaBytes(Size)),
                        [](uint8_t Bits) { return Bits != 0; }))
          return true;
      }
    return false;
  }

  uint64_t markBytes() const { return Parent.Size / sizeof(uint64_t) / 8; }
  static uint64_t indexOf(uintptr_t Address) {
    return (Address - reinterpret_cast<uintptr_t>(TheHeader)) / sizeof(uint64_t);
  }

  /// Its library may have been unloaded, and anything may lie there now. Returns whether the
  /// function had that place at the fork.
  bool reset(const LightFunction &Copy) {
    LightHandle &Handle = *Copy.Handle;
    uintptr_t Page = reinterpret_cast<uintptr_t>(&Handle) / SmallestPage;
    uintptr_t &Checked = ReadablePages[Page % std::size(ReadablePages)];
    if (Checked != Page && !isReadable(&Handle))
      return false;
    Checked = Page;
    bool IsOurs = Handle.Place == lightPlaceWord(Copy.Size, Copy.Place) &&
                  Handle.Descriptor == Copy.Descriptor;
    if (IsOurs)
      Handle.Place = 0;
    return IsOurs;
  }

  /// A word that only looks like a place costs a few unused records.
  bool isOpen(const char *Place) const {
    uint64_t Index = indexOf(reinterpret_cast<uintptr_t>(Place));
    return IsHeld && Index / 8 < markBytes() && (IsHeld[Index / 8] >> (Index % 8) & 1) != 0;
  }

  /// A call that is open on another stack has counted at one of its sites.
  bool hasCalled(const Function *Address, const char *Place) const {
    const Function *Fn = Parent.find(Address);
    LightOffsets Extent = Fn ? extentOf(*Fn) : LightOffsets();
    const char *Start = Parent.find(Place + Extent.bytesAbove() - 1) ? Parent.find(Place) : nullptr;
    auto HasCount = [](const char *From, const char *To) {
      return std::any_of(reinterpret_cast<const uint64_t *>(From),
                         reinterpret_cast<const uint64_t *>(To),
                         [](const uint64_t &Word) { return load(Word) != 0; });
    };
    return Start && (HasCount(Start - Extent.bytesBelow(), Start) ||
                     HasCount(Start + sizeof(uint64_t), Start + Extent.bytesAbove()));
  }

  /// Address is null for spare room, whose pages must be there all the same.
  void keepIfOpen(const Function *Address, char *Place, bool MayBeOpenElsewhere) {
    if (!isOpen(Place) && !MayBeOpenElsewhere)
      return;
    Function *Fn = inheritFunction(Me, Parent, Address);
    LightOffsets Extent = Fn ? extentOf(*Fn) : LightOffsets();
    uint64_t Below = Address ? Extent.bytesBelow() : LightSparePlace;
    uint64_t Bytes = Below + (Address ? Extent.bytesAbove() : LightSparePlace);
    claimInherited(Place - Below, Bytes);
    bytesOf(Me, Part::Slots) += Bytes;
    if ((Address && !Fn) || !AddFrame(Me, Fn, Place))
      raiseFlag(CallsWereLost);
  }

  Thread &Me;
  const ParentMapping &Parent;
  const ParentPlaces &Places;
  FrameAdder AddFrame;
  uint8_t *IsHeld; // a bit for each word of the mapping, set if an open frame holds its address
  uintptr_t ReadablePages[64];
};

} // namespace

void noteStack() {
  constexpr uintptr_t LargestStep = uintptr_t{16} << 20;
  // The first thread's stack ends with what the kernel has passed, and any other with its own
  // storage.
  if (StackTop == 0) {
    auto Top = reinterpret_cast<uintptr_t>(&StackTop);
    if (sys(SYS_gettid) == sys(SYS_getpid))
      callLibc([&] { Top = getauxval(AT_RANDOM); });
    StackTop = StackBottom = Top;
  }
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (load(HasOtherStacks) || (Here >= StackBottom && Here < StackTop))
    return;
  // A gap or a guard page lies below each thread's stack.
  bool IsOwn = StackBottom - Here < LargestStep;
  for (uintptr_t At = roundUp(Here, SmallestPage); IsOwn && At < StackBottom; At += SmallestPage)
    IsOwn = isReadable(reinterpret_cast<void *>(At));
  if (IsOwn)
    StackBottom = Here / SmallestPage * SmallestPage;
  else
    store(HasOtherStacks, true);
}

/// A fiber's stack may lie within its thread's.
void noteCalleeOfLightSite(std::string_view Symbol) {
  if (same(Symbol, "makecontext"sv))
    store(HasOtherStacks, true);
}

bool hasOtherStacks() { return load(HasOtherStacks); }

void keepOpenLightCalls(Thread &Me, const ParentMapping &Parent, const ParentPlaces &Places,
                        FrameAdder AddFrame) {
  noteStack();
  Heir Child(Me, Parent, Places, AddFrame);
  Child.takeFromOwnThread();
  if (HasOtherStacks)
    Child.takeFromOtherThreads();
}

} // namespace tally::rt
