// What `tally diff` adds to the page of the new run: its own JSON, and each path's old figures.

#include "driver/page/data.h"
#include "driver/page/page.h"
#include "driver/reports/diff/diff.h"

#include "llvm/ADT/DenseSet.h"

namespace tally::page {
namespace {

using model::FunctionId;
using model::PathId;
using render::shareOf;

/// Of a path with all below it.
struct OldPath {
  uint64_t Ns = 0;
  uint64_t CpuNs = 0;
  uint64_t Calls = 0;
  bool TimeChanged = false; // its function's time did, by more than the noise
};

std::vector<OldPath> sumsBelow(llvm::ArrayRef<model::Path> Paths) {
  std::vector<OldPath> Sums(Paths.size());
  for (PathId Id = Paths.size(); Id-- > 0;) {
    const model::Figures &Own = Paths[Id].Own;
    OldPath &Sum = Sums[Id];
    Sum = {Sum.Ns + Own.SelfNs, Sum.CpuNs + Own.Cpu.Ns, Sum.Calls + Own.Calls};
    if (OldPath &Above = Sums[Paths[Id].Parent]; Id != 0)
      Above = {Above.Ns + Sum.Ns, Above.CpuNs + Sum.CpuNs, Above.Calls + Sum.Calls};
  }
  return Sums;
}

/// One for each of the new run's paths, in the order of writePaths().
std::vector<OldPath> oldPathsOf(const reports::Diff &Subject) {
  llvm::DenseMap<FunctionId, FunctionId> OldFunctions = {{model::Unprobed, model::Unprobed}};
  llvm::DenseSet<FunctionId> Changed;
  for (const analysis::Change &One : Subject.Found.Functions) {
    if (One.Is == analysis::Fate::Removed)
      continue;
    if (One.Is != analysis::Fate::Added)
      OldFunctions[One.New.Fn] = One.Old.Fn;
    if (One.Is == analysis::Fate::Added || One.Self.IsReal || One.Total.IsReal)
      Changed.insert(One.New.Fn);
  }
  std::vector<model::Path> Old = analysis::sumPaths(Subject.Old.AllThreads);
  llvm::DenseMap<std::tuple<PathId, FunctionId, unsigned>, PathId> Children;
  for (PathId Id = 1; Id < Old.size(); ++Id)
    Children[{Old[Id].Parent, Old[Id].Fn, Old[Id].IsCut}] = Id;
  std::vector<OldPath> Sums = sumsBelow(Old);

  std::vector<model::Path> New = analysis::sumPaths(Subject.New.AllThreads);
  std::vector<std::optional<PathId>> Twins = {0};
  std::vector<OldPath> Rows = {Sums.front()};
  Rows.front().TimeChanged = Subject.Found.Sum.Self.IsReal;
  for (const model::Path &Path : llvm::drop_begin(New)) {
    std::optional<PathId> Parent = Twins[Path.Parent];
    auto Fn = OldFunctions.find(Path.Fn);
    auto Twin = Parent && Fn != OldFunctions.end()
                    ? Children.find({*Parent, Fn->second, Path.IsCut})
                    : Children.end();
    bool IsOld = Twin != Children.end();
    Twins.push_back(IsOld ? std::optional(Twin->second) : std::nullopt);
    Rows.push_back(IsOld ? Sums[Twin->second] : OldPath());
    // Whether samples meet a short path at all is a matter of chance.
    Rows.back().TimeChanged =
        (!IsOld && !model::isOnlySampled(Path.Own)) || Changed.contains(Path.Fn);
  }
  // Paths add up all runs of a set, and the old set may be of another size.
  double Scale = shareOf(Subject.Found.NewRuns, Subject.Found.OldRuns);
  if (Scale != 1)
    for (OldPath &Row : Rows)
      for (uint64_t *Figure : {&Row.Ns, &Row.CpuNs, &Row.Calls})
        *Figure = wording::rounded(static_cast<double>(*Figure) * Scale);
  return Rows;
}

} // namespace

llvm::Error writeDiffPage(const reports::Diff &Subject, llvm::raw_ostream &Out) {
  return writePage({Subject.New.Whole, Subject.New.Names}, Out, [&](JsonWriter &Json) {
    putEmbedded(Json, "comparison", [&](auto &Stream) { reports::writeDiffJson(Subject, Stream); });
    // One for each of the comparison's functions.
    putColumns(Json, "change_marks", Subject.Found.Functions,
               [](Columns &Cells, const analysis::Change &One) {
                 Cells.put({{"old_estimated", One.Old.Sum.SelfIsEstimated},
                            {"new_estimated", One.New.Sum.SelfIsEstimated}});
               });
    Json.put({{"old_file", printable(Subject.Old.Whole.Processes.front().File)},
              {"new_file", printable(Subject.New.Whole.Processes.front().File)}});
    putColumns(Json, "old_paths", oldPathsOf(Subject), [&](Columns &Cells, const OldPath &Row) {
      Cells.put({{"calls", Row.Calls}, {"time_changed", Row.TimeChanged}});
      if (Subject.Found.HasTimes)
        Cells.put("self_ns", Row.Ns);
      if (Subject.Old.HasCpuTimes)
        Cells.put("cpu_ns", Row.CpuNs);
    });
  });
}

} // namespace tally::page
