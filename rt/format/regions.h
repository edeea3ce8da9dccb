// The records of values and of regions that did not match.

#ifndef TALLY_RT_FORMAT_REGIONS_H
#define TALLY_RT_FORMAT_REGIONS_H

#include "rt/format/section_kinds.h"

namespace tally::layout {

/// A longer name of a region or value, or list of groups, is cut.
constexpr size_t MaxNameBytes = 256;

/// The samples of one value on one call path. The sums are of their distances from the first, which
/// keeps the deviation of large numbers that lie close together.
struct ValueSums {
  ValueSums *Previous;
  ValueSums *Siblings[2];
  uint64_t Hash; // runtime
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
  uint64_t RestartAt; // runtime: the count that the last such mark saw

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Count, NotFinite, Sum, SumOfSquares);
    Sort.levels(Least, Most, RecentStart, RecentLeast, RecentMost);
    Sort.others(Previous, Siblings, Hash, Name, First, RestartAt);
  }
};

/// Among a node's sections.
struct ValueSet {
  static constexpr SectionKind Is = SectionKind::ValueSet;
  Section Link;
  ValueSums *Newest;
  ValueSums *ByName; // runtime
};

/// How often the begins and ends of one name did not match on one thread.
struct RegionFaults {
  RegionFaults *Previous;
  RegionFaults *Siblings[2];
  const Text *Name;
  uint64_t MissingEnds;
  uint64_t StrayEnds;

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(MissingEnds, StrayEnds);
    Sort.others(Previous, Siblings, Name);
  }
};

/// Among a thread's sections.
struct FaultSet {
  static constexpr SectionKind Is = SectionKind::FaultSet;
  Section Link;
  RegionFaults *Newest;
  RegionFaults *ByName; // runtime
};

// Files depend on these.
static_assert(sizeof(ValueSums) == 128 && sizeof(ValueSet) == 32 && sizeof(RegionFaults) == 48);

} // namespace tally::layout

#endif
