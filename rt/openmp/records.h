// Finds and makes the records of regions and shares, and the nodes that OpenMP adds to the tree.
// Whatever returns a pointer returns null when memory has run out.

#ifndef TALLY_RT_OPENMP_RECORDS_H
#define TALLY_RT_OPENMP_RECORDS_H

#include "rt/format/openmp.h"

namespace tally::rt {

/// The calling thread's records.
struct OpenMpRecords {
  layout::Thread &Me;
  layout::OpenMpThread &Own;

  /// The region that the thread is starting. Return is where OpenMP's runtime will return to.
  layout::OpenMpRegion *region(const void *Return, const layout::OpenMpRegion *Outer) const;
  layout::OpenMpShare *shareOf(const layout::OpenMpRegion &Region, uint32_t Member) const;
  /// The worksharing construct that the thread is starting, within its share of a region.
  layout::OpenMpShare *partOf(const layout::OpenMpShare &Whole, layout::OpenMpConstruct Is,
                              const void *Return) const;
};

/// The node of Me's tree with the same functions above it as Path has in another thread's.
layout::Node *mirrorOf(layout::Thread &Me, const layout::Node &Path);
/// A child of Parent that takes time without being called.
layout::Node *waitingPlace(layout::Thread &Me, layout::Node &Parent, std::string_view Name);

} // namespace tally::rt

#endif
