// Finds the account and size of a live block by its address.
//
// A small block is in the shadow map if that covers it. All others are in hash tables.

#ifndef TALLY_RT_HEAP_LIVE_BLOCKS_H
#define TALLY_RT_HEAP_LIVE_BLOCKS_H

#include "rt/heap/accounts.h"
#include "rt/heap/block_table.h"
#include "rt/heap/shadow_map.h"
#include "rt/store/mapping.h"

namespace tally::rt {

/// A block as one number, which is never zero: its account's place in the mapping, and its size.
template <unsigned Bits, unsigned SizeBits> struct Packing {
  static constexpr uint64_t AccountAlignment = 64;
  static constexpr uint64_t AccountRange = AccountAlignment << (Bits - SizeBits);
  static constexpr uint64_t LargestSize = (uint64_t{1} << SizeBits) - 1;

  static uint64_t placeOf(Block Live) {
    return reinterpret_cast<uintptr_t>(Live.Account) - reinterpret_cast<uintptr_t>(TheHeader);
  }
  static bool fits(Block Live) { return Live.Size <= LargestSize && placeOf(Live) < AccountRange; }
  static uint64_t pack(Block Live) {
    return (placeOf(Live) * ((LargestSize + 1) / AccountAlignment)) + Live.Size;
  }
  static Block unpack(uint64_t Packed) {
    char *Place = reinterpret_cast<char *>(TheHeader) + ((Packed >> SizeBits) * AccountAlignment);
    return {reinterpret_cast<layout::HeapAccount *>(Place), Packed & LargestSize};
  }
};
using ShadowWord = Packing<32, 11>;
using TableValue = Packing<BlockTable::ValueBits, 23>;

[[gnu::visibility("hidden")]] extern ShadowMap TheShadow;

/// Starts with no blocks.
void openLiveBlocks(unsigned GranuleBits);
/// False if there is no room. Stale gets a block at that address whose release was not seen.
bool rememberBlock(uintptr_t Address, Block New, Block &Stale);
Block forgetBlock(uintptr_t Address);
/// Whether a live block that is no pool's has the address, if each is Spread times its size long.
/// It is slow.
bool isInsideBlock(uintptr_t Address, uint64_t Spread);

} // namespace tally::rt

#endif
