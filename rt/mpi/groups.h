// Names the groups of ranks that call collectives together, and keeps those of windows and files.
//
// No rank tells another a name. All members of a group make its offspring in the same order, so a
// new group is named after its parent and its place in that order.

#ifndef TALLY_RT_MPI_GROUPS_H
#define TALLY_RT_MPI_GROUPS_H

#include "rt/mpi/channels.h"

namespace tally::mpi {

/// What the name of the next group that Parent's members make comes from. They must all ask, even
/// those that are left out of it.
uint64_t nextLineage(Group &Parent);
/// The same for a group without a parent: how many there have been with this Origin, which is a
/// hash of the members and of how they came together.
uint64_t nextLineageOf(uint64_t Origin);

/// MadeTicks is when it came into being, or 0.
inline Group newGroup(uint64_t Name, uint32_t Size, uint64_t MadeTicks, uint8_t Flags = 0) {
  return {Name, Size, 0, {0, MadeTicks, 0, Flags}, {0, MadeTicks, 0, Flags}};
}

/// The groups of windows, or of files, by their handles' numbers. It is valid when zeroed.
class GroupTable {
public:
  void add(uint64_t Handle, const Group &Members);
  /// Null if it is not known.
  Group *find(uint64_t Handle);
  /// Takes what find() gave, since another thread may have got the handle by now.
  void remove(Group &Members);

private:
  struct Entry : Group {
    Entry *Next;
    uint64_t Handle;
  };
  static constexpr unsigned BucketBits = 8;
  Entry *&bucketOf(uint64_t Handle) { return Buckets[spread(Handle) >> (64 - BucketBits)]; }

  Entry *Buckets[1 << BucketBits]; // each has its newest entry first
  Entry *Spare;
  uint32_t Lock;
};

extern GroupTable Windows;
extern GroupTable Files;

} // namespace tally::mpi

#endif
