// The records of values and of regions that did not match. Section kinds 32 to 47 are theirs.

#ifndef TALLY_RT_FORMAT_REGIONS_H
#define TALLY_RT_FORMAT_REGIONS_H

#include "rt/format/layout.h"

namespace tally::layout {

constexpr uint32_t ValueSetKind = 32;
constexpr uint32_t FaultSetKind = 33;

/// A longer name of a region or value, or list of groups, is cut.
constexpr size_t MaxNameBytes = 256;

/// The samples of one value on one call path. The sums are of their distances from the first, which
/// keeps the deviation of large numbers that lie close together.
struct ValueSums {
  ValueSums *Previous;
  ValueSums *Siblings[2]; // runtime only
  uint64_t Hash;          // runtime only
  const Text *Name;
  uint64_t Count;
  uint64_t NotFinite; // samples that are left out of all else
  double First;
  double Least;
  double Most;
  double Sum;
  double SumOfSquares;
  // Extremes cannot be subtracted, so those of an interval are pieced together from these. They are
  // of the samples after the first RecentStart, and start again at each mark from inside.
  uint64_t RecentStart;
  double RecentLeast;
  double RecentMost;
  uint64_t RestartAt; // runtime only: the count that the last such mark saw
};

/// Among a node's sections.
struct ValueSet {
  Section Link;
  ValueSums *Newest;
  ValueSums *ByName; // runtime only
};

/// How often the begins and ends of one name did not match on one thread.
struct RegionFaults {
  RegionFaults *Previous;
  RegionFaults *Siblings[2]; // runtime only
  const Text *Name;
  uint64_t MissingEnds;
  uint64_t StrayEnds;
};

/// Among a thread's sections.
struct FaultSet {
  Section Link;
  RegionFaults *Newest;
  RegionFaults *ByName; // runtime only
};

// Files depend on these.
static_assert(sizeof(ValueSums) == 128 && sizeof(ValueSet) == 32 && sizeof(RegionFaults) == 48);

} // namespace tally::layout

#endif
