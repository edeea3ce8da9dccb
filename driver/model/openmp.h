// What is known of one process's parallel regions.

#ifndef TALLY_DRIVER_MODEL_OPENMP_H
#define TALLY_DRIVER_MODEL_OPENMP_H

#include "driver/model/profile.h"
#include "rt/format/openmp.h"

namespace tally::model {

struct OpenMpPlace {
  FunctionId Fn = Unprobed; // whose code has the construct, after inlining
  SiteId From = NoSite;
  CodeAddress At = {}; // in code without probes, by which the reader finds the other two
};

/// The figures of a parallel region, or of a worksharing construct. All but the first three are
/// sums over threads.
struct TeamFigures {
  uint64_t Calls = 0;
  uint64_t WallNs = 0; // of a region
  uint32_t MostThreads = 0;
  uint64_t JoinNs = 0;
  uint64_t Tasks = 0;
  std::array<uint64_t, layout::OpenMpFinished> Ns = {}; // by layout::OpenMpActivity

  uint64_t workNs() const { return Ns[layout::OpenMpWorking]; }
  uint64_t waitNs() const {
    return Ns[layout::OpenMpAtBarrier] + Ns[layout::OpenMpAtLock] + Ns[layout::OpenMpAtCritical] +
           Ns[layout::OpenMpAtTaskWait];
  }
  uint64_t overheadNs() const { return Ns[layout::OpenMpStarting] + JoinNs; }
};

TeamFigures &operator+=(TeamFigures &Sum, const TeamFigures &More);

struct Construct {
  static constexpr uint32_t NoRegion = UINT32_MAX;

  layout::OpenMpConstruct Is = layout::OpenMpConstruct::Region;
  OpenMpPlace Place;
  uint32_t Region = NoRegion; // the index of the region that a worksharing construct is in
  uint32_t Level = 1;
  TeamFigures Sum;
  std::vector<uint64_t> WorkNs; // by thread number
};

struct OpenMp {
  std::vector<Construct> Constructs; // one for each call path; regions come first
  std::vector<uint32_t> Members;     // the indices of the threads that were in one
  /// Of the threads that started regions, and of the first thread while none of those was there.
  uint64_t StartersWallNs = 0;
  uint64_t SerialNs = 0; // the part of that outside all regions
  /// The few with the most of that time, where a function has that of its calls into libraries.
  std::vector<std::pair<FunctionId, uint64_t>> SerialFunctions;
};

/// Whether it is a row for threads that wait in OpenMP's runtime, or one of that runtime's entries.
bool isOfOpenMpRuntime(const Function &Fn);

/// Whether OpenMP stopped telling of the process's regions, as it does at a hard pause.
bool hasPausedOpenMp(const Process &One);

/// Whether a thread is likely to be one that MPI keeps for itself: it runs no probed code, is in no
/// parallel region, and is nearly always asleep.
bool isMpiHelper(const Process &Of, const Thread &One);

/// Whether Fn, which Caller has called, is only the inside of MPI or of OpenMP's runtime.
bool isInsideRuntime(const Function &Caller, const Function &Fn);

/// For each of a thread's paths, the function that answers for its self time: its own, or for a
/// call from probed code into a library other than MPI and OpenMP, its caller's. FunctionOf gives a
/// Function by its id.
template <typename Lookup>
std::vector<FunctionId> answeringFunctions(const Thread &One, Lookup FunctionOf) {
  std::vector<FunctionId> Answering(One.Paths.size(), Unprobed);
  for (size_t Id = 1; Id < One.Paths.size(); ++Id) {
    const Path &Part = One.Paths[Id];
    const Function &Fn = FunctionOf(Part.Fn);
    const Function &Above = FunctionOf(Answering[Part.Parent]);
    // To samples, all of a program without probes looks like a library, of which libc is sure.
    bool IsOfLibrary =
        Fn.IsNative && !isMpiCall(Fn) && !isOfOpenMpRuntime(Fn) && Part.Parent != 0 &&
        (!Above.IsNative || Fn.Library.starts_with("libc.") || Fn.Library.starts_with("libm."));
    Answering[Id] = IsOfLibrary || isInsideRuntime(Above, Fn) ? Answering[Part.Parent] : Part.Fn;
  }
  return Answering;
}

} // namespace tally::model

#endif
