// Adds up any set of threads: by function, by call site, by caller and callee, and by call path.

#ifndef TALLY_DRIVER_ANALYSIS_SUMS_H
#define TALLY_DRIVER_ANALYSIS_SUMS_H

#include "driver/model/profile.h"

namespace tally::analysis {

using Threads = llvm::ArrayRef<const model::Thread *>;
using KindCounts = std::array<uint64_t, CallKindCount>;

/// Rows in the order in which their keys were first met.
template <typename Key, typename Row> class RowsBy {
public:
  Row &operator[](const Key &Wanted) {
    auto [Entry, IsNew] = Positions.try_emplace(Wanted, Rows.size());
    return IsNew ? Rows.emplace_back() : Rows[Entry->second];
  }
  std::vector<Row> take() { return std::move(Rows); }

private:
  llvm::DenseMap<Key, uint32_t> Positions;
  std::vector<Row> Rows;
};

/// Reads a pooled process again, by its index, with its own paths. Nothing if its file has gone.
using Rereader = std::function<std::optional<model::Process>(size_t)>;

/// All threads, and the pools that hold the paths of some, so that a sum over them is whole.
std::vector<const model::Thread *> threadsOf(const model::Profile &Whole);
/// How many threads have a record of their own, and how many ran.
size_t threadRecordsOf(const model::Profile &Whole);
uint64_t threadCountOf(Threads Scope);
uint64_t longestWallNsOf(const model::Profile &Whole);
uint64_t wallNsOf(Threads Scope);
uint64_t overheadNsOf(Threads Scope);
bool anyIsTimed(Threads Scope);
model::ThreadTimes timesOf(Threads Scope);
/// Whether threads waited for a core for long enough to distort their wall times.
bool lackedCores(const model::ThreadTimes &Sums);
/// For how long a process stood still, as after SIGSTOP.
uint64_t longestStopOf(const model::Profile &Whole);
/// False if nothing but samples was recorded, as of a program without probes.
bool hasCounts(const model::Profile &Whole);
/// All calls. Unlike sumKinds(), this includes callbacks and the entries of regions.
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
  // The callee's time in these calls. Only a sampled profile has it.
  uint64_t TotalNs = 0;
  uint64_t TotalCpuNs = 0;
  bool TimeIsEstimated = false;
};

/// The calls of one kind from one site, or the callbacks that one function was under.
struct SiteRow {
  model::FunctionId Caller = model::Unprobed;
  model::SiteId From = model::NoSite;
  CallKind Kind = CallKind::Callback;
  uint64_t Calls = 0;
  std::vector<Target> Targets; // the most called first

  /// Of all its targets.
  Target sum() const;
};
/// The most called first.
std::vector<SiteRow> sumSites(Threads Scope);
std::vector<SiteRow> sumCallbacks(Threads Scope);

/// One of the targets of a site.
struct TargetRow {
  model::FunctionId Caller = model::Unprobed;
  model::SiteId From = model::NoSite;
  CallKind Kind = CallKind::Callback;
  Target To = {};
  size_t Targets = 0; // of the site
};
std::vector<TargetRow> targetsOf(llvm::ArrayRef<SiteRow> Sites);

/// A caller or callee. Sum holds the calls between the two, and the callee's time in them.
struct Neighbour {
  model::FunctionId Fn = model::Unprobed;
  model::Figures Sum;
  uint32_t Kinds = 0; // a bit for each CallKind
  /// Of several calls, the one that says most decides.
  enum class Total : uint8_t {
    Lacking,   // light probes have counted the calls, and no sample has found their path
    FurtherUp, // the callee was already open
    Own
  } Has = Total::Lacking;

  bool isRecursive() const { return Has == Total::FurtherUp; }
};

struct Neighbourhood {
  FunctionRow Centre;
  std::vector<Neighbour> Callers;
  std::vector<Neighbour> Callees;
};
/// One for each of Centres that the threads called, the one with the most time first.
std::vector<Neighbourhood> sumNeighbours(Threads Scope, llvm::ArrayRef<model::FunctionId> Centres);

/// The threads' paths, merged. The root holds nothing: unprobed time is one of its children.
/// With KeepsPathless, the counts that belong to no known path are on cut ones.
std::vector<model::Path> sumPaths(Threads Scope, bool KeepsPathless = false);

} // namespace tally::analysis

#endif
