// The section of a profile that says what ran, and how.

#ifndef TALLY_RT_FORMAT_ABOUT_H
#define TALLY_RT_FORMAT_ABOUT_H

#include "rt/format/section_kinds.h"

namespace tally::layout {

/// Its name follows it, then its value. It replaces any earlier fact of the same name.
struct Fact {
  Fact *Next;
  uint32_t NameSize;
  uint32_t ValueSize;
};

constexpr uint32_t MaxFactName = 128;
constexpr uint32_t MaxFactValue = 1024;
constexpr uint32_t MaxFacts = 2048;

/// Where a process stands in a parallel job. Its rank is Header::Rank.
struct JobPlace {
  uint64_t Job; // a hash of what the launcher calls the job, the same on every host; 0 if unknown
  /// Where Job may recur, a hash of the process that started this rank; else 0. One rank with two
  /// starters belongs to two jobs.
  uint64_t Starter;
  int32_t Size;         // 0 if unknown
  uint32_t IsConfirmed; // the rank is MPI's own word, not that of an inherited variable
};

struct About {
  static constexpr SectionKind Is = SectionKind::About;
  Section Link;
  Fact *FirstFact;
  JobPlace Place;
};

/// Among the header's sections, from MPI_Init on. It ties the ranks that MPI_Comm_spawn has
/// started, which are a job of their own to the launcher, to the job that started them.
struct JobFamily {
  static constexpr SectionKind Is = SectionKind::JobFamily;
  Section Link;
  uint64_t Launch; // a hash of what all jobs under one mpirun share; 0 if unknown
  uint64_t IsSpawned;
};

// Files depend on these.
static_assert(sizeof(Fact) == 16 && sizeof(About) == 48 && sizeof(JobFamily) == 32);

} // namespace tally::layout

#endif
