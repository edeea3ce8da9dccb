// See rule_cache.h.

#include "rt/samples/unwind/rule_cache.h"

#include "rt/format/hash.h"
#include "rt/samples/unwind/shared_state.h"

namespace tally::rt {
namespace {

/// It is the start of a FrameRules, with room for the registers that an ordinary function saves.
using ShortRules = FrameRulesOf<cpu::MostSavedRegisters>;

constexpr size_t SetCount = 1024;
constexpr size_t PlacesPerSet = 4;
/// Neighbouring instructions mostly have the same rules, so they share a set.
constexpr uintptr_t BytesPerSet = 32;

using Set = CachePlace<ShortRules>[PlacesPerSet];
struct Cache {
  Set Sets[SetCount];
};
Cache *TheCache;
uint32_t Evictions;

Set &setOf(Cache &Table, uintptr_t Address) {
  return Table.Sets[hashPair(Address / BytesPerSet, 0) % SetCount];
}

} // namespace

bool findCachedRules(const CodeObject &Object, uintptr_t Address, FrameRules &Into) {
  Cache *Table = load(TheCache);
  uintptr_t Offset = Address - Object.Range.Begin;
  if (!Table || Offset > UINT32_MAX)
    return false;
  auto Fits = [&](const FrameShape &Shape) {
    return Shape.covers(static_cast<uint32_t>(Offset)) && Shape.ObjectIndex == Object.Index;
  };
  for (const CachePlace<ShortRules> &Place : setOf(*Table, Address))
    if (Fits(Place.glance().Shape) && Place.read(reinterpret_cast<ShortRules &>(Into)) &&
        Fits(Into.Shape))
      return true;
  return false;
}

void cacheRules(uintptr_t Address, const FrameRules &Decoded) {
  Cache *Table = Decoded.Shape.RuleCount <= cpu::MostSavedRegisters ? mapOnce(TheCache) : nullptr;
  if (!Table)
    return;
  Set &Places = setOf(*Table, Address);
  size_t Choice = 0;
  while (Choice < PlacesPerSet && !Places[Choice].isEmpty())
    ++Choice;
  if (Choice == PlacesPerSet)
    Choice = hashPair(fetchAdd(Evictions, 1), 0) % PlacesPerSet;
  Places[Choice].write(reinterpret_cast<const ShortRules &>(Decoded));
}

} // namespace tally::rt
