// One word for each place where a block can start, in those regions of the heap that are dense or
// busy enough to be worth it.
//
// The words lie as close together as the blocks do, and only whoever holds a block touches its
// word, so they need no lock. A region's words are a leaf of a radix tree that only grows.

#ifndef TALLY_RT_HEAP_SHADOW_MAP_H
#define TALLY_RT_HEAP_SHADOW_MAP_H

#include "rt/os/system.h"

namespace tally::rt {

class ShadowMap {
public:
  static constexpr unsigned RegionBits = 15;

  /// No two live blocks at multiples of 16 may start in the same 2^GranuleBits bytes. Any kind of
  /// fork leaves the child's map empty, and closed until this is called again.
  void open(unsigned GranuleBits);

  static bool canCover(uintptr_t Address) {
    return (Address & ~((uintptr_t{1} << AddressBits) - 16)) == 0;
  }

  /// Null if the address has no word.
  uint32_t *find(uintptr_t Address) const {
    auto *Upper =
        canCover(Address) ? static_cast<Branch *>(load(Roots[Address >> RootShift])) : nullptr;
    auto *Lower = Upper ? static_cast<Branch *>(load(linkIn(*Upper, Address, 1))) : nullptr;
    auto *Leaf = Lower ? static_cast<uint32_t *>(load(linkIn(*Lower, Address, 0))) : nullptr;
    return Leaf ? Leaf + ((Address % (1 << RegionBits)) >> Granule) : nullptr;
  }

  /// Gives the address's region its words, if the blocks in the map leave memory for that and no
  /// other thread is adding one. Some memory is kept for regions that have proved busy.
  void cover(uintptr_t Address, bool IsBusy);

private:
  static constexpr unsigned BranchBits = 9;
  static constexpr unsigned RootShift = RegionBits + (2 * BranchBits);

  struct Branch {
    void *Links[1 << BranchBits];
  };
  static void *&linkIn(Branch &Parent, uintptr_t Address, unsigned Level) {
    return Parent.Links[(Address >> (RegionBits + (Level * BranchBits))) % (1 << BranchBits)];
  }

  uint64_t wordsInLeaf() const { return uint64_t{1} << (RegionBits - Granule); }
  bool canAfford(bool IsBusy) const;
  bool isCountStale() const;
  void countBlocks();
  void *take(uint64_t Size);
  void addLeaf(uintptr_t Address);

  alignas(LargestPageSize) void *Roots[1 << (AddressBits - RootShift)];
  unsigned Granule; // 0 while the map is closed

  // Apart, as find() reads what is above.
  alignas(64) uint32_t IsGrowing;
  char *Spare;
  uint64_t SpareBytes;
  uint64_t Bytes;
  uint64_t Blocks; // at the last count
  uint64_t BytesAtCount;
  uint64_t RefusedBytes; // to busy regions, since then
};

} // namespace tally::rt

#endif
