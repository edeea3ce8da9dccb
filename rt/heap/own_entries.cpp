// See own_entries.h.
//
// The table of live blocks relies on how far apart malloc puts them. A linked allocator packs them
// closer, and a pool's first block has the address of the block that the pool was cut from. So
// those blocks go by other addresses, which no real block has.

#include "rt/heap/own_entries.h"

#include "rt/calls/threads.h"
#include "rt/format/allocators.h"
#include "rt/format/hash.h"
#include "rt/heap/accounts.h"
#include "rt/heap/live_blocks.h"
#include "rt/include/tally/tally.h"
#include "rt/os/rebinding.h"

#include <iterator>
#include <utility>

namespace tally::rt {

[[gnu::visibility("default")]] uint8_t
    AllocatorsTell[layout::AllocatorCount] asm(TALLY_ALLOCATORS_TELL) = {};

namespace {

using namespace layout;

constexpr uintptr_t AllAddresses = (uintptr_t{1} << AddressBits) - 1;

/// Neighbours stay near each other, so that the shadow map serves them too.
void *aliasOfLinked(uintptr_t Address) {
  uintptr_t Spread = (Address / 16 * 32) + (Address & 8);
  return reinterpret_cast<void *>((Spread ^ (uintptr_t{1} << (AddressBits - 1))) & AllAddresses);
}

/// A pool's blocks may have any alignment. No shadow word covers an odd multiple of 8.
void *aliasOfPooled(const void *Address) {
  uintptr_t Hash = hashPair(reinterpret_cast<uintptr_t>(Address), 0) & AllAddresses;
  return reinterpret_cast<void *>((Hash / 16 * 16) + 8);
}

/// The answer takes a search of all live blocks, so it is sought only for the place's first block,
/// its 17th, its 257th and so on. The place's hashes, which a pool has no use for, keep the state.
Pool kindOfPool(tally_place_ &Place, const void *Block) {
  constexpr uint64_t LastSearch = uint64_t{1} << 16;
  constexpr uint64_t PowersOf16 = 0x11110;
  uint64_t &IsInside = Place.NameHash;
  uint64_t &Seen = Place.Key;
  if (uint64_t Count = load(Seen); load(IsInside) == 0 && Count <= LastSearch) {
    auto Address = reinterpret_cast<uintptr_t>(Block);
    if ((Count & (Count - 1)) == 0 && (Count & ~PowersOf16) == 0 &&
        (isInsideBlock(Address, 1) ||
         isInsideBlock(reinterpret_cast<uintptr_t>(aliasOfLinked(Address)), 2)))
      store(IsInside, 1);
    store(Seen, Count + 1);
  }
  return load(IsInside) != 0 ? Pool::InsideBlocks : Pool::WithOwnMemory;
}

/// What the thread has last told of releasing, in case that was a realloc which then fails.
TALLY_THREAD_LOCAL Block LastReleased;

Binding Bindings[std::size(AllocatorEntries)] = {};

/// None has more than four arguments, and all are words.
template <size_t Index>
uintptr_t wrapper(uintptr_t First, uintptr_t Second, uintptr_t Third, uintptr_t Fourth) {
  constexpr AllocatorEntry Entry = AllocatorEntries[Index];
  const uintptr_t Arguments[] = {0, First, Second, Third, Fourth};
  auto Argument = [&](char Letter) { return Arguments[Entry.position(Letter) + 1]; };
  auto *Old = reinterpret_cast<void *>(Argument('b'));
  if constexpr (Entry.position('s') < 0)
    return reinterpret_cast<uintptr_t>(
        release(Old, Second, Third, reinterpret_cast<Releaser>(Bindings[Index].Real)));
  Block Before = Old ? noteRelease(Old) : Block{};
  uintptr_t Result = reinterpret_cast<decltype(&wrapper<Index>)>(Bindings[Index].Real)(
      First, Second, Third, Fourth);
  uint64_t Size = Argument('s') * (Entry.position('n') >= 0 ? Argument('n') : 1);
  auto *New = reinterpret_cast<void *>(Result);
  if constexpr (Entry.position('p') >= 0)
    New = static_cast<int>(Result) == 0 ? *reinterpret_cast<void **>(Argument('p')) : nullptr;
  if (New) {
    noteAllocation(New, Size);
  } else if (Size != 0) {
    undoRelease(Old, Before);
    onFailedAllocation(Size);
  }
  return Result;
}

template <size_t... Indices> void fillBindings(std::index_sequence<Indices...> /*All*/) {
  ((Bindings[Indices] = {AllocatorEntries[Indices].Symbol,
                         reinterpret_cast<uintptr_t>(&wrapper<Indices>), 0}),
   ...);
}

void rebind(const ElfObject &Definer, Binding *First, Binding *End) {
  Rebinder Work(First, static_cast<size_t>(End - First));
  for (Binding *Each = First; Each != End; ++Each) {
    Each->Real = Definer.addressOf(Each->Symbol);
    if (Each->Real == 0)
      continue;
    Work.keepInnerCalls(Definer, *Each);
    Work.redefine(Definer, *Each);
  }
  Work.rebindAllBut(Definer);
}

} // namespace

bool coverOwnEntries() {
  fillBindings(std::make_index_sequence<std::size(Bindings)>());
  bool HasRebound = false;
  Binding *End = Bindings;
  for (size_t Index = 0; Index < AllocatorCount; ++Index) {
    Binding *First = End;
    while (End != std::end(Bindings) && startsWith(End->Symbol, AllocatorPrefixes[Index]))
      ++End;
    ElfObject Definer = firstToDefine(First->Symbol);
    bool IsShared = Definer.exists() && !Definer.isProgram();
    if (IsShared)
      rebind(Definer, First, End);
    HasRebound |= IsShared;
    AllocatorsTell[Index] = IsShared ? 0 : 1;
  }
  return HasRebound;
}

[[gnu::visibility("default")]] void tellRelease(uintptr_t Address) asm(TALLY_TELL_RELEASE);
void tellRelease(uintptr_t Address) {
  LastReleased = Address != 0 ? noteRelease(aliasOfLinked(Address)) : Block{};
}

[[gnu::visibility("default")]] void tellAllocation(uintptr_t Address, uint64_t Size, uintptr_t Old,
                                                   tally_place_ *Place) asm(TALLY_TELL_ALLOCATION);
void tellAllocation(uintptr_t Address, uint64_t Size, uintptr_t Old, tally_place_ *Place) {
  if (Address == 0 && Size != 0) {
    undoRelease(aliasOfLinked(Old), Old != 0 ? LastReleased : Block{});
    onFailedAllocation(Size);
  } else if (Address != 0 && !isLatestAllocation(reinterpret_cast<void *>(Address))) {
    // A function by such a name may only have passed the call on to malloc.
    noteAllocationAt(*Place, Pool::None, aliasOfLinked(Address), Size);
  }
}

extern "C" {

TALLY_API_ void tally_allocated_(const void *Address, uint64_t Size, tally_place_ *Place) {
  if (TheHeap && Address)
    noteAllocationAt(*Place, kindOfPool(*Place, Address), aliasOfPooled(Address), Size);
}

TALLY_API_ void tally_freed_(const void *Address) {
  if (TheHeap && Address)
    noteRelease(aliasOfPooled(Address));
}

} // extern "C"

} // namespace tally::rt
