// See holes.h.

#include "rt/store/holes.h"

#include "rt/os/system.h"
#include "rt/store/mapping.h"

#include <algorithm>

namespace tally::rt {
namespace {

constexpr uint64_t Word = sizeof(uint64_t);
constexpr uint64_t BytesPerEntry = 64 * Word;

/// 0 if there are no holes, or no memory to tell them from the rest.
uint64_t HolesEnd;
uint64_t PageBytes;
/// A bit for each word up to HolesEnd.
uint64_t *Claimed;

uint64_t bitsFor(uint64_t End) { return End / BytesPerEntry * sizeof(*Claimed); }
uint64_t bitOf(uint64_t Offset) { return uint64_t{1} << (Offset / Word % 64); }

bool isUsed(uint64_t Page) {
  return Page == 0 || Page >= HolesEnd ||
         std::any_of(Claimed + (Page / BytesPerEntry),
                     Claimed + ((Page + PageBytes) / BytesPerEntry),
                     [](uint64_t Bits) { return Bits != 0; });
}

bool hasUnclaimedCount(uint64_t Page) {
  const auto *Words = reinterpret_cast<const uint64_t *>(TheHeader);
  for (uint64_t At = Page; At < Page + PageBytes; At += Word)
    if (load(Words[At / Word]) != 0 && (Claimed[At / BytesPerEntry] & bitOf(At)) == 0)
      return true;
  return false;
}

} // namespace

void startHoles(uint64_t End, uint64_t PageSize) {
  if (Claimed)
    sys(SYS_munmap, Claimed, bitsFor(HolesEnd));
  Claimed = static_cast<uint64_t *>(mapMemory(bitsFor(End)));
  HolesEnd = Claimed ? End : 0;
  PageBytes = PageSize;
}

void fillHole(uint64_t Offset, uint64_t Size) {
  for (uint64_t At = Offset; At < std::min(Offset + Size, HolesEnd); At += Word)
    Claimed[At / BytesPerEntry] |= bitOf(At);
}

bool holesHaveCounts() {
  // To read a page that nobody has touched would bring it into memory.
  uint8_t IsPresent[256];
  const uint64_t Step = sizeof(IsPresent) * PageBytes;
  for (uint64_t From = 0; From < HolesEnd; From += Step) {
    uint64_t Size = std::min(Step, HolesEnd - From);
    if (sys(SYS_mincore, reinterpret_cast<char *>(TheHeader) + From, Size, IsPresent) != 0)
      return false;
    for (uint64_t Page = From == 0 ? 1 : 0; Page < Size / PageBytes; ++Page)
      if (IsPresent[Page] % 2 != 0 && hasUnclaimedCount(From + (Page * PageBytes)))
        return true;
  }
  return false;
}

Stretch usedStretchFrom(uint64_t Offset, uint64_t End) {
  while (Offset < End && !isUsed(Offset))
    Offset += PageBytes;
  uint64_t Last = Offset;
  while (Last < End && isUsed(Last))
    Last = Last >= HolesEnd ? End : Last + PageBytes;
  return {Offset, Last - Offset};
}

} // namespace tally::rt
