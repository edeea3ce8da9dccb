// Adds up any set of threads: by function, by call site, by caller and callee, and by call path.

#ifndef TALLY_DRIVER_ANALYSIS_SUMS_H
#define TALLY_DRIVER_ANALYSIS_SUMS_H

#include "driver/model/profile.h"

namespace tally::analysis {

using Threads = llvm::ArrayRef<const model::Thread *>;
using KindCounts = std::array<uint64_t, CallKindCount>;

std::vector<const model::Thread *> threadsOf(const model::Profile &Whole);
/// For a view of each thread by itself, since a pooled thread's paths are not its own. What Visit
/// is given lasts only for the call.
void forEachThread(const model::Profile &Whole,
                   llvm::function_ref<void(const model::Process &, const model::Thread &)> Visit);
uint64_t wallNsOf(Threads Scope);
uint64_t overheadNsOf(Threads Scope);
bool anyIsTimed(Threads Scope);
/// Of all rows, so with the callbacks and the entries of regions, which have no kind.
uint64_t callsOf(Threads Scope);

KindCounts sumKinds(Threads Scope);
uint64_t totalOf(const KindCounts &Counts);

struct FunctionRow {
  model::FunctionId Fn = model::Unprobed;
  model::Figures Sum;
  KindCounts Made = {}; // the calls from its sites
};
std::vector<FunctionRow> sumFunctions(Threads Scope);

struct Target {
  model::FunctionId Fn;
  uint64_t Calls;
};

/// The calls of one kind from one site, or the callbacks that one function was under.
struct SiteRow {
  model::FunctionId Caller = model::Unprobed;
  model::SiteId From = model::NoSite;
  CallKind Kind = CallKind::Callback;
  uint64_t Calls = 0;
  std::vector<Target> Targets; // the most called first
};
/// The most called first.
std::vector<SiteRow> sumSites(Threads Scope);
std::vector<SiteRow> sumCallbacks(Threads Scope);

/// A caller or callee. Sum holds the calls between the two, and the callee's time in them.
struct Neighbour {
  model::FunctionId Fn = model::Unprobed;
  model::Figures Sum;
  uint32_t Kinds = 0; // a bit for each CallKind
  /// The callee was already open in all these calls, so its total is counted further up.
  bool IsRecursive = true;
};

struct Neighbourhood {
  FunctionRow Centre;
  std::vector<Neighbour> Callers;
  std::vector<Neighbour> Callees;
};
/// One for each of Centres that the threads called, the one with the most time first.
std::vector<Neighbourhood> sumNeighbours(Threads Scope, llvm::ArrayRef<model::FunctionId> Centres);

/// The threads' paths, merged. The root holds nothing: unprobed time is one of its children.
std::vector<model::Path> sumPaths(Threads Scope);

} // namespace tally::analysis

#endif
