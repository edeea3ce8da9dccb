// See shadow_map.h.

#include "rt/heap/shadow_map.h"

#include "rt/heap/table_memory.h"

#include <algorithm>

namespace tally::rt {

void ShadowMap::open(unsigned GranuleBits) {
  if (sys(SYS_madvise, this, sizeof(*this), MADV_WIPEONFORK) == 0)
    Granule = GranuleBits;
}

bool ShadowMap::canAfford(bool IsBusy) const {
  constexpr uint64_t FreeBytes = uint64_t{1} << 20;
  // With what take() keeps spare, this stays under 24.
  constexpr uint64_t BytesPerBlock = 21;
  uint64_t Allowed = FreeBytes + (load(Blocks) * BytesPerBlock);
  return load(Bytes) < Allowed + (IsBusy ? FreeBytes + load(Blocks) : 0);
}

/// Counting at every malloc and free would slow them. This keeps its cost in proportion to theirs.
bool ShadowMap::isCountStale() const {
  return load(Bytes) > load(BytesAtCount) / 8 * 9 || load(RefusedBytes) > load(Bytes);
}

void ShadowMap::countBlocks() {
  auto ForEachLink = [](const void *Parent, auto Visit) {
    if (Parent)
      for (const void *Child : static_cast<const Branch *>(Parent)->Links)
        Visit(Child);
  };
  uint64_t Count = 0;
  for (const void *Upper : Roots)
    ForEachLink(Upper, [&](const void *Lower) {
      ForEachLink(Lower, [&](const void *Leaf) {
        if (const auto *Words = static_cast<const uint32_t *>(Leaf))
          Count += static_cast<uint64_t>(std::count_if(
              Words, Words + wordsInLeaf(), [](const uint32_t &Word) { return load(Word) != 0; }));
      });
    });
  store(Blocks, Count);
  store(BytesAtCount, Bytes);
  store(RefusedBytes, 0);
}

void *ShadowMap::take(uint64_t Size) {
  if (SpareBytes < Size) {
    constexpr uint64_t Step = uint64_t{64} << 10;
    uint64_t More = roundUp((Bytes / 32) + 1, Step);
    Spare = static_cast<char *>(mapTable(More));
    SpareBytes = Spare ? More : 0;
    if (!Spare)
      return nullptr;
  }
  store(Bytes, Bytes + Size);
  SpareBytes -= Size;
  return Spare + SpareBytes;
}

void ShadowMap::addLeaf(uintptr_t Address) {
  auto Fill = [&](void *&Link, uint64_t Size) {
    if (!Link)
      store(Link, take(Size));
    return static_cast<Branch *>(Link);
  };
  if (Branch *Upper = Fill(Roots[Address >> RootShift], sizeof(Branch)))
    if (Branch *Lower = Fill(linkIn(*Upper, Address, 1), sizeof(Branch)))
      Fill(linkIn(*Lower, Address, 0), wordsInLeaf() * sizeof(uint32_t));
}

void ShadowMap::cover(uintptr_t Address, bool IsBusy) {
  if (Granule == 0 || !(IsBusy || canAfford(IsBusy) || isCountStale()) || !replace(IsGrowing, 0, 1))
    return;
  if (!canAfford(IsBusy) && isCountStale())
    countBlocks();
  if (canAfford(IsBusy))
    addLeaf(Address);
  else
    store(RefusedBytes, RefusedBytes + (wordsInLeaf() * sizeof(uint32_t)));
  store(IsGrowing, 0);
}

} // namespace tally::rt
