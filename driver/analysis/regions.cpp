// See regions.h.

#include "driver/analysis/regions.h"

#include "driver/model/preorder.h"
#include "driver/support/text.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::analysis {

using llvm::StringRef;

llvm::SmallVector<StringRef, 2> groupsOf(const model::Catalog &Code, model::FunctionId Fn) {
  llvm::SmallVector<StringRef, 2> Names;
  Code.function(Fn).Groups.split(Names, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  llvm::sort(Names);
  Names.erase(std::unique(Names.begin(), Names.end()), Names.end());
  if (Names.empty())
    Names.push_back(Fn == model::Unprobed || Code.function(Fn).Symbol == model::StalledName
                        ? Code.function(Fn).Symbol
                        : "[unknown]");
  return Names;
}

std::vector<GroupRow> sumGroups(const model::Catalog &Code, Threads Scope) {
  std::vector<GroupRow> Rows;
  std::map<StringRef, size_t> RowsByName;
  llvm::DenseMap<model::FunctionId, llvm::SmallVector<size_t, 2>> RowsOf;
  for (const FunctionRow &Member : sumFunctions(Scope)) {
    for (StringRef Name : groupsOf(Code, Member.Fn)) {
      auto [Entry, IsNew] = RowsByName.try_emplace(Name, Rows.size());
      GroupRow &Row = IsNew ? Rows.emplace_back() : Rows[Entry->second];
      Row.Name = Name;
      ++Row.Members;
      Row.Sum.Calls += Member.Sum.Calls;
      Row.Sum.LacksCount |= Member.Sum.LacksCount;
      Row.Sum.SelfNs += Member.Sum.SelfNs;
      Row.Sum.SelfIsEstimated |= Member.Sum.SelfIsEstimated;
      RowsOf[Member.Fn].push_back(Entry->second);
    }
  }
  for (const model::Thread *Thread : Scope) {
    model::Preorder Walk = model::preorderOf(Thread->Paths);
    llvm::DenseMap<size_t, uint32_t> OpenUntil;
    for (uint32_t Position = 0; Position < Thread->Paths.size(); ++Position) {
      const model::Path &Path = Thread->Paths[Walk.Order[Position]];
      for (size_t Row : RowsOf[Path.Fn]) {
        if (Position < OpenUntil[Row])
          continue;
        OpenUntil[Row] = Position + Walk.SubtreeSizes[Walk.Order[Position]];
        // A cut path's time is shared out among the whole paths that call it.
        Rows[Row].Sum.TotalNs += Path.IsCut ? 0 : Path.Own.TotalNs;
        Rows[Row].Sum.TotalIsEstimated |= Path.IsCut || Path.Own.TotalIsEstimated;
      }
    }
  }
  for (GroupRow &Row : Rows)
    Row.Sum.TotalNs = std::max(Row.Sum.TotalNs, Row.Sum.SelfNs);
  llvm::sort(Rows, [](const GroupRow &A, const GroupRow &B) {
    return std::tie(B.Sum.SelfNs, B.Sum.Calls, A.Name) <
           std::tie(A.Sum.SelfNs, A.Sum.Calls, B.Name);
  });
  return Rows;
}

std::vector<ValueRow> sumValues(Threads Scope) {
  auto HasValues = [](const model::Thread *One) {
    return llvm::any_of(One->Paths,
                        [](const model::Path &Path) { return !Path.Own.Values.empty(); });
  };
  std::vector<ValueRow> Rows;
  if (llvm::none_of(Scope, HasValues))
    return Rows;
  std::vector<model::Path> Paths = sumPaths(Scope);
  for (model::PathId Id = 1; Id < Paths.size(); ++Id)
    for (const model::Value &Samples : Paths[Id].Own.Values)
      Rows.push_back({Samples, model::framesOf(Paths, Id, MaxValuePath)});
  llvm::sort(Rows, [](const ValueRow &A, const ValueRow &B) {
    return std::tie(A.Samples.Name, B.Samples.Count, A.Path) <
           std::tie(B.Samples.Name, A.Samples.Count, B.Path);
  });
  return Rows;
}

std::vector<model::RegionFault> sumRegionFaults(const model::Profile &Whole) {
  RowsBy<StringRef, model::RegionFault> ByName;
  for (const model::Process &Process : Whole.Processes) {
    for (const model::RegionFault &Fault : Process.RegionFaults) {
      model::RegionFault &Row = ByName[Fault.Name];
      Row = {Fault.Name, Row.MissingEnds + Fault.MissingEnds, Row.StrayEnds + Fault.StrayEnds};
    }
  }
  std::vector<model::RegionFault> Rows = ByName.take();
  llvm::sort(Rows, [](const model::RegionFault &A, const model::RegionFault &B) {
    return std::pair(B.MissingEnds + B.StrayEnds, A.Name) <
           std::pair(A.MissingEnds + A.StrayEnds, B.Name);
  });
  return Rows;
}

void addNotesOnRegions(const model::Profile &Whole, std::vector<std::string> &Notes) {
  constexpr size_t MostNamed = 5;
  constexpr size_t LongestName = 256;
  std::vector<model::RegionFault> Faults = sumRegionFaults(Whole);
  for (const model::RegionFault &Fault : llvm::ArrayRef(Faults).take_front(MostNamed)) {
    std::string Region = "Region '" + Fault.Name.take_front(LongestName).str() + "' ";
    if (Fault.MissingEnds != 0)
      Notes.push_back(Region + "lacked its end " + counted(Fault.MissingEnds, "time") +
                      ", and was ended when what was around it ended.");
    if (Fault.StrayEnds != 0)
      Notes.push_back(Region + "was ended " + counted(Fault.StrayEnds, "time") +
                      " while it was not open, which was ignored.");
  }
  if (Faults.size() > MostNamed)
    Notes.push_back(counted(Faults.size() - MostNamed, "more region") +
                    " did not match; --format json lists all under region_faults.");
  uint64_t PausedNs = 0;
  for (const model::Process &Process : Whole.Processes)
    PausedNs = std::max(PausedNs, Process.PausedNs);
  if (PausedNs != 0)
    Notes.push_back(std::string("Timing was paused for ") +
                    (Whole.Processes.size() > 1 ? "up to " : "") + timeText(PausedNs) +
                    ", which is in no row. Calls made meanwhile are counted.");
}

} // namespace tally::analysis
