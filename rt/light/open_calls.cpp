// See open_calls.h.

#include "rt/light/open_calls.h"

#include "rt/calls/functions.h"
#include "rt/calls/stack_words.h"
#include "rt/store/arena.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

/// Whether calls may be open on stacks that a forked child cannot find, as fibers' are.
bool HasOtherStacks;
TALLY_THREAD_LOCAL uintptr_t FirstStackPointer;

class Heir {
public:
  Heir(Thread &Me, const ParentMapping &Parent, const LightCounters *Counters, FrameAdder AddFrame)
      : Me(Me), Parent(Parent), AddFrame(AddFrame), Old(Parent.find(Counters)),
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
      bool MayBeElsewhere = reset(*Copy) && HasOtherStacks;
      for (uint32_t Size = Copy->Size; Old && Size < LightSizeCount; ++Size)
        if (char *Area = Old->Areas[Size])
          keepIfOpen(Copy->Fn, Area + Copy->Place,
                     MayBeElsewhere && hasCalled(Copy->Fn, Area + Copy->Place));
      takeFunctions(Copy->Siblings[1]);
      Address = Copy->Siblings[0];
    }
  }

  void takeFrames(bool UsesSpareRoom) {
    for (const LightFrame *Frame = Old ? Parent.find(Old->NewestFrame) : nullptr; Frame;
         Frame = Parent.find(Frame->Previous))
      keepIfOpen(Frame->Fn, Frame->Place, HasOtherStacks);
    for (uint32_t Size = 0; Old && Size < LightSizeCount; ++Size)
      if (Old->Areas[Size])
        keepIfOpen(nullptr, Old->Areas[Size] + LightSparePlace, HasOtherStacks && UsesSpareRoom);
  }

private:
  uint64_t markBytes() const { return Parent.Size / sizeof(uint64_t) / 8; }
  static uint64_t indexOf(uintptr_t Address) {
    return (Address - reinterpret_cast<uintptr_t>(TheHeader)) / sizeof(uint64_t);
  }

  /// Its library may have been unloaded, and anything may lie there now. Returns whether the
  /// function had that place at the fork.
  bool reset(const LightFunction &Copy) {
    constexpr uintptr_t SmallestPage = 4096;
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
  FrameAdder AddFrame;
  const LightCounters *Old;
  uint8_t *IsHeld; // a bit for each word of the mapping, set if an open frame holds its address
  uintptr_t ReadablePages[64];
};

} // namespace

/// A deep recursion looks the same, which only makes a fork slower.
void noteStack() {
  constexpr uintptr_t Near = uintptr_t{1} << 20;
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (FirstStackPointer == 0)
    FirstStackPointer = Here;
  if (Here - FirstStackPointer + Near > 2 * Near)
    store(HasOtherStacks, true);
}

/// A fiber's stack may lie within its thread's.
void noteCalleeOfLightSite(std::string_view Symbol) {
  if (same(Symbol, "makecontext"sv))
    store(HasOtherStacks, true);
}

void keepOpenLightCalls(Thread &Me, const ParentMapping &Parent, const ParentPlaces &Places,
                        FrameAdder AddFrame) {
  noteStack();
  Heir Child(Me, Parent, Places.Counters, AddFrame);
  Child.takeFunctions(Places.Root);
  Child.takeFrames(Places.UsesSpareRoom);
}

} // namespace tally::rt
