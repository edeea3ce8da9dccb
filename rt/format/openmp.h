// The records of OpenMP's parallel regions.
//
//   Thread::Sections ─► OpenMpThread ─► OpenMpRegion...   the regions that this thread has started
//                                    └► OpenMpShare...    its part in any thread's regions and
//                                    loops
//
// A worker is not told when a region ends, so it cannot time its wait at the last barrier. A
// region's wait at barriers is therefore what remains of TeamTicks after all else. Times leave out
// the process's paused ticks.

#ifndef TALLY_RT_FORMAT_OPENMP_H
#define TALLY_RT_FORMAT_OPENMP_H

#include "rt/format/samples.h"

#include <string_view>

namespace tally::layout {

/// The regions of the call tree that hold a thread's time after its part in a parallel region: that
/// of the thread which started the region, and that of a worker until its next one.
constexpr std::string_view OpenMpBarrierName = "[OpenMP barrier]";
constexpr std::string_view OpenMpIdleName = "[OpenMP idle]";

/// The fact that a hard pause has ended OpenMP's tools interface, so that later regions are
/// missing.
constexpr std::string_view OpenMpPauseFact = "openmp.paused";

constexpr bool isOpenMpWait(std::string_view Name) {
  // The runtime may not call memcmp, as std::string_view's comparison does.
  auto Is = [&](std::string_view Known) {
    size_t Same = 0;
    while (Name.size() == Known.size() && Same < Known.size() && Name[Same] == Known[Same])
      ++Same;
    return Same == Known.size();
  };
  return Is(OpenMpBarrierName) || Is(OpenMpIdleName);
}

/// Where a construct stands: at a probed call site, or else at an address in code without probes.
struct OpenMpPlace {
  const Function *Caller;
  const SampledObject *Binary;
  uint64_t Address;   // inside the call of OpenMP's runtime, as the ELF file counts
  uint64_t SiteIndex; // of the caller's slot
};

/// One parallel region on one call path of the thread that starts it.
struct OpenMpRegion {
  OpenMpRegion *Previous;
  OpenMpRegion *Siblings[2];
  uint64_t Hash;    // runtime
  const Node *Path; // runtime: the call of OpenMP's runtime
  OpenMpPlace Place;
  uint32_t Level; // 1 unless it is nested in another
  uint32_t MostThreads;
  uint64_t Calls;
  // These three are of the entries that have ended.
  uint64_t Ticks;
  uint64_t TeamTicks; // Ticks times the threads of each entry
  uint64_t JoinTicks; // the part of TeamTicks after the last thread had finished
  uint64_t OpenSince; // 0 unless an entry is open
  uint64_t OpenThreads;

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Calls, Ticks, TeamTicks, JoinTicks);
    Sort.levels(MostThreads, OpenSince, OpenThreads);
    Sort.others(Previous, Siblings, Hash, Path, Place, Level);
  }
};

enum OpenMpActivity : uint8_t {
  OpenMpWorking,
  OpenMpStarting, // from the fork until the thread begins its work
  OpenMpAtLock,
  OpenMpAtCritical, // also at `ordered` of either kind, and at an `atomic` that needs a lock
  OpenMpAtTaskWait,
  OpenMpAtBarrier,
  OpenMpFinished, // at the last barrier, or outside the region; it has no time
};

enum class OpenMpConstruct : uint8_t { Region, Loop, Sections, Single };

/// What one member of a team did in a region, or in one worksharing construct of it.
struct OpenMpShare {
  OpenMpShare *Previous;
  OpenMpShare *Siblings[2];
  uint64_t Hash; // runtime
  Node
      *Mirror; // runtime: a worker's own copy of the region's path, or where the first member waits
  const OpenMpRegion *Region;
  OpenMpPlace Place; // of a worksharing construct
  uint64_t Calls;
  uint64_t Tasks;
  uint64_t Ticks[OpenMpFinished];
  uint64_t Since; // when it began what it is Doing, which Ticks do not hold yet
  uint32_t Member;
  OpenMpActivity Doing;
  OpenMpConstruct Is;
  uint16_t Padding;

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Calls, Tasks, Ticks);
    Sort.levels(Since, Doing);
    Sort.others(Previous, Siblings, Hash, Mirror, Region, Place, Member, Is, Padding);
  }
};

/// Among the sections of a thread that has been in a parallel region.
struct OpenMpThread {
  static constexpr SectionKind Is = SectionKind::OpenMpThread;
  Section Head;
  OpenMpRegion *NewestRegion;
  OpenMpShare *NewestShare;
  OpenMpRegion *Regions; // runtime: a trie of them
  OpenMpShare *Shares;   // runtime: a trie of them
  void *State;           // runtime
};

// Files depend on these.
static_assert(sizeof(OpenMpRegion) == 128 && sizeof(OpenMpShare) == 160);
static_assert(sizeof(OpenMpThread) == 56);

} // namespace tally::layout

#endif
