// The names that a program gives to regions, values, groups and threads, which may be anything.

#ifndef TALLY_RT_CALLS_REGIONS_NAMES_H
#define TALLY_RT_CALLS_REGIONS_NAMES_H

#include "rt/calls/functions.h"
#include "rt/format/hash.h"
#include "rt/format/regions.h"
#include "rt/include/tally/tally.h"
#include "rt/os/system.h"

namespace tally::rt {

/// Never empty, nor longer than MaxNameBytes.
inline std::string_view boundedName(const char *Name) {
  using namespace std::string_view_literals;
  if (!Name || *Name == 0)
    return "(unnamed)"sv;
  size_t Size = 1;
  while (Size < layout::MaxNameBytes && Name[Size] != 0)
    ++Size;
  // A character of UTF-8 is not cut in two.
  for (int Back = 0; Back < 3 && Size > 1 && (Name[Size] & 0xc0) == 0x80; ++Back)
    --Size;
  return {Name, Size};
}

/// Never zero.
inline uint64_t hashOfName(std::string_view Name) { return hashPair(hashBytes(Name), 1) | 1; }

/// The same, kept in Place if the name is a literal.
inline uint64_t hashOfName(const char *Name, tally_place_ *Place) {
  if (uint64_t Known = Place ? load(Place->NameHash) : 0; __builtin_expect(Known != 0, true))
    return Known;
  uint64_t Hash = hashOfName(boundedName(Name));
  if (Place && Place->IsLiteral)
    store(Place->NameHash, Hash);
  return Hash;
}

/// Name, or past the memory limit one name for all that are new.
inline std::string_view affordableName(std::string_view Name) {
  using namespace std::string_view_literals;
  const layout::Header &Profile = *TheHeader;
  bool HasRoom = load(Profile.ReservedBytes) < Profile.MemoryLimit - (Profile.MemoryLimit / 8);
  return HasRoom || findText(Name) ? Name : "(past the memory limit)"sv;
}

} // namespace tally::rt

#endif
