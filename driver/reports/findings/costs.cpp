// The findings of where a run lost time or memory.

#include "driver/analysis/lines.h"
#include "driver/analysis/locks.h"
#include "driver/analysis/memory.h"
#include "driver/model/hot.h"
#include "driver/render/waits.h"
#include "driver/reports/findings/rules.h"
#include "driver/reports/locks/locks.h"
#include "driver/reports/openmp/rows.h"
#include "driver/reports/ranks/ranks.h"

#include "llvm/Support/FileSystem.h"

namespace tally::reports::rules {
namespace {

/// Shorter times say little about a program.
constexpr uint64_t NotableNs = 200'000'000;

std::string placeText(const model::Site &From) {
  return From.Line != 0 ? " at " + Printer::place(From.File, From.Line).Text : "";
}

/// A line of the C library is no finding: its user can neither see nor change it.
bool isOwnCode(const model::Function &Owner, llvm::StringRef File) {
  return !Owner.IsNative || llvm::sys::fs::exists(File);
}

} // namespace

Finding mostlyWaiting(Printer &Out) {
  constexpr double Mostly = 2.0 / 3;
  Waits All(Out.subject(), Out.subject().AllThreads);
  uint64_t BlockedNs = 0;
  for (const Waits::Wait &One : All.ofBusyThreads())
    BlockedNs += One.Ns;
  double Share = std::min(shareOf(BlockedNs, All.busyWallNs()), 1.0);
  if (BlockedNs < NotableNs || Share < Mostly)
    return {};
  const Waits::Wait &Longest = All.ofBusyThreads().front();
  std::string Text = "The program mostly waits: it is blocked " + wholePercent(Share) +
                     " of the time, most of all in " + Out.nameOf(Longest.Fn).str();
  return {Longest.Caller != model::Unprobed ? Text + " under " + Out.nameOf(Longest.Caller).str()
                                            : Text};
}

Finding hotLine(Printer &Out) {
  const Report &Subject = Out.subject();
  uint64_t CpuNs = analysis::timesOf(Subject.AllThreads).CpuNs;
  if (Subject.Whole.Source.Lines.empty())
    return {};
  auto KeepsAll = [](llvm::ArrayRef<model::FunctionId> /*Chain*/) { return true; };
  for (const analysis::LineRow &Row :
       analysis::sumLines(Subject.Whole, Subject.AllThreads, KeepsAll, /*ByOwner=*/true)) {
    double Share = std::min(shareOf(Row.CpuNs, CpuNs), 1.0);
    const model::SourceLine &At = Row.Line;
    if (model::isHot(Row.CpuNs, CpuNs) && At.Line != 0 &&
        isOwnCode(Subject.Whole.Code.function(Row.Owner), At.File))
      return {"One line takes " + wholePercent(Share) + " of the CPU time: " +
                  Printer::place(At.File, At.Line).Text + " in " + Out.nameOf(Row.Owner).str(),
              At.File, At.Line};
  }
  return {};
}

Finding lateRank(Printer &Out) {
  const model::Profile &Whole = Out.subject().Whole;
  return {Whole.Ranks.size() > 1 ? latenessText(Out, analysis::balanceOf(Whole)) : ""};
}

Finding imbalancedRegion(Printer &Out) {
  constexpr double Uneven = 0.25;
  constexpr uint64_t PartsPerNotable = 10;
  const Report &Subject = Out.subject();
  uint64_t LeastNs = analysis::longestWallNsOf(Subject.Whole) / PartsPerNotable;
  for (const analysis::ConstructRow &Row : analysis::sumParallelRegions(Subject.Whole)) {
    double Lost = model::imbalanceOf(Row.WorkNs) * Row.WorkNs.Mean;
    const model::Site &From = Subject.Whole.Code.site(Row.Place.From);
    if (model::imbalanceOf(Row.WorkNs) >= Uneven && Lost >= static_cast<double>(LeastNs))
      return {"The parallel region" + placeText(From) + " in " +
                  withoutConstruct(Out.nameOf(functionOf(Row))).str() +
                  " is imbalanced: its threads work from " + timeText(Row.WorkNs.Least) + " to " +
                  timeText(Row.WorkNs.Most),
              From.File, From.Line};
  }
  return {};
}

Finding contendedLock(Printer &Out) {
  constexpr uint64_t PartsPerNotable = 10;
  const Report &Subject = Out.subject();
  std::vector<analysis::LockRow> Locks = analysis::sumLocks(Subject.Whole);
  uint64_t LeastNs =
      std::max(analysis::longestWallNsOf(Subject.Whole), NotableNs) / PartsPerNotable;
  if (Locks.empty() || Locks.front().Sum.WaitNs < LeastNs)
    return {};
  const analysis::LockRow &Worst = Locks.front();
  std::string Text = "The lock " + nameOfLock(Subject, Worst.Name) +
                     " is contended: threads waited " + timeText(Worst.Sum.WaitNs) + " for it";
  auto Holders = analysis::usersBy(Worst, &model::LockFigures::BlockingNs, /*ByFunction=*/true);
  return {Holders.empty()
              ? Text
              : Text + ", mostly while " + Out.nameOf(Holders.front().By.Fn).str() + " held it"};
}

Finding heapHolder(Printer &Out) {
  constexpr uint64_t NotableBytes = uint64_t{1} << 20;
  constexpr size_t FewFrames = 4;
  const Report &Subject = Out.subject();
  if (!analysis::hasHeap(Subject.Whole))
    return {};
  model::HeapFigures All = analysis::sumHeap(Subject.AllThreads);
  uint64_t Least = std::max({NotableBytes, (All.LiveBytes / 2) + 1, All.PeakBytes / 4});
  std::vector<model::Path> Paths = analysis::sumPaths(Subject.AllThreads);
  for (model::PathId Id = 1; Id < Paths.size(); ++Id) {
    const model::HeapFigures &Own = Paths[Id].Own.Heap;
    if (Own.LiveBytes < Least)
      continue;
    std::vector<model::FunctionId> Frames = model::framesOf(Paths, Id);
    return {"One path holds " + bytesText(Own.LiveBytes) + ", " +
            wholePercent(shareOf(Own.LiveBytes, All.LiveBytes)) + " of the heap at the end: " +
            Out.path(llvm::ArrayRef<model::FunctionId>(Frames).take_back(FewFrames),
                     Frames.size() > FewFrames)};
  }
  return {};
}

Finding oneTarget(Printer &Out) {
  constexpr uint64_t NotableCalls = 1'000'000;
  constexpr uint64_t PartsPerNotable = 10;
  const Report &Subject = Out.subject();
  uint64_t Least = std::max(NotableCalls, analysis::callsOf(Subject.AllThreads) / PartsPerNotable);
  if (analysis::sumKinds(Subject.AllThreads)[static_cast<size_t>(CallKind::Virtual)] < Least)
    return {};
  for (const analysis::SiteRow &Row : analysis::sumSites(Subject.AllThreads)) {
    const model::Site &From = Subject.Whole.Code.site(Row.From);
    if (Row.Kind == CallKind::Virtual && Row.Targets.size() == 1 && Row.Calls >= Least)
      return {"The virtual call in " + Out.nameOf(Row.Caller).str() + placeText(From) +
                  " has one target, " + Out.nameOf(Row.Targets.front().Fn).str() + ", in " +
                  counted(Row.Calls, "call"),
              From.File, From.Line};
  }
  return {};
}

} // namespace tally::reports::rules
