// See findings.h.

#include "driver/reports/findings/findings.h"

#include "driver/analysis/lines.h"
#include "driver/analysis/locks.h"
#include "driver/analysis/memory.h"
#include "driver/render/waits.h"
#include "driver/reports/locks/locks.h"
#include "driver/reports/openmp/rows.h"
#include "driver/reports/ranks/ranks.h"

namespace tally::reports {
namespace {

/// Shorter times say little about a program.
constexpr uint64_t NotableNs = 200'000'000;
constexpr double HotLineShare = 0.4;

std::string wholePercent(double Share) { return percentage(Share, /*HasDecimal=*/false); }

std::string placeText(const Report &Subject, model::SiteId Id) {
  const model::Site &From = Subject.Whole.Code.site(Id);
  return From.Line != 0 ? " at " + Printer::place(From.File, From.Line).Text : "";
}

// Each rule gives its sentence, or nothing where it does not hold.

std::string deadlock(Printer &Out) {
  std::vector<analysis::Deadlock> All = analysis::findDeadlocks(Out.subject().Whole);
  return All.empty() ? ""
                     : "Process " + std::to_string(All.front().In->Pid) + " has a deadlock of " +
                           counted(All.front().Cycle.size(), "thread");
}

std::string mostlyWaiting(Printer &Out) {
  constexpr double Mostly = 2.0 / 3;
  Waits All(Out.subject(), Out.subject().AllThreads);
  uint64_t BlockedNs = 0;
  for (const Waits::Wait &One : All.ofBusyThreads())
    BlockedNs += One.Ns;
  double Share = std::min(shareOf(BlockedNs, All.busyWallNs()), 1.0);
  if (BlockedNs < NotableNs || Share < Mostly)
    return "";
  const Waits::Wait &Longest = All.ofBusyThreads().front();
  std::string Text = "The program mostly waits: it is blocked " + wholePercent(Share) +
                     " of the time, most of all in " + Out.nameOf(Longest.Fn).str();
  return Longest.Caller != model::Unprobed ? Text + " under " + Out.nameOf(Longest.Caller).str()
                                           : Text;
}

std::string hotLine(Printer &Out) {
  const Report &Subject = Out.subject();
  if (Subject.Whole.Source.Lines.empty() || !mayHaveHotLine(Subject.Whole))
    return "";
  uint64_t CpuNs = analysis::timesOf(Subject.AllThreads).CpuNs;
  auto KeepsAll = [](llvm::ArrayRef<model::FunctionId> /*Chain*/) { return true; };
  for (const analysis::LineRow &Row :
       analysis::sumLines(Subject.Whole, Subject.AllThreads, KeepsAll, /*ByOwner=*/true))
    if (double Share = shareOf(Row.CpuNs, CpuNs); Share >= HotLineShare && Row.Line.Line != 0)
      return "One line takes " + wholePercent(std::min(Share, 1.0)) +
             " of the CPU time: " + Printer::place(Row.Line.File, Row.Line.Line).Text + " in " +
             Out.nameOf(Row.Owner).str();
  return "";
}

std::string lateRank(Printer &Out) {
  const model::Profile &Whole = Out.subject().Whole;
  return Whole.Ranks.size() > 1 ? latenessText(Out, analysis::balanceOf(Whole)) : "";
}

std::string imbalancedRegion(Printer &Out) {
  constexpr double Uneven = 0.25;
  constexpr uint64_t PartsPerNotable = 10;
  const Report &Subject = Out.subject();
  uint64_t LeastNs = analysis::longestWallNsOf(Subject.Whole) / PartsPerNotable;
  for (const analysis::ConstructRow &Row : analysis::sumParallelRegions(Subject.Whole)) {
    double Lost = model::imbalanceOf(Row.WorkNs) * Row.WorkNs.Mean;
    if (model::imbalanceOf(Row.WorkNs) >= Uneven && Lost >= static_cast<double>(LeastNs))
      return "The parallel region" + placeText(Subject, Row.Place.From) + " in " +
             withoutConstruct(Out.nameOf(functionOf(Row))).str() +
             " is imbalanced: its threads work from " + timeText(Row.WorkNs.Least) + " to " +
             timeText(Row.WorkNs.Most);
  }
  return "";
}

std::string contendedLock(Printer &Out) {
  constexpr uint64_t PartsPerNotable = 10;
  const Report &Subject = Out.subject();
  std::vector<analysis::LockRow> Locks = analysis::sumLocks(Subject.Whole);
  uint64_t LeastNs =
      std::max(analysis::longestWallNsOf(Subject.Whole), NotableNs) / PartsPerNotable;
  if (Locks.empty() || Locks.front().Sum.WaitNs < LeastNs)
    return "";
  const analysis::LockRow &Worst = Locks.front();
  std::string Text = "The lock " + nameOfLock(Subject, Worst.Name) +
                     " is contended: threads waited " + timeText(Worst.Sum.WaitNs) + " for it";
  auto Holders = analysis::usersBy(Worst, &model::LockFigures::BlockingNs, /*ByFunction=*/true);
  return Holders.empty()
             ? Text
             : Text + ", mostly while " + Out.nameOf(Holders.front().By.Fn).str() + " held it";
}

std::string heapHolder(Printer &Out) {
  constexpr uint64_t NotableBytes = uint64_t{1} << 20;
  constexpr size_t FewFrames = 4;
  const Report &Subject = Out.subject();
  if (!analysis::hasHeap(Subject.Whole))
    return "";
  model::HeapFigures All = analysis::sumHeap(Subject.AllThreads);
  uint64_t Least = std::max({NotableBytes, (All.LiveBytes / 2) + 1, All.PeakBytes / 4});
  std::vector<model::Path> Paths = analysis::sumPaths(Subject.AllThreads);
  for (model::PathId Id = 1; Id < Paths.size(); ++Id) {
    const model::HeapFigures &Own = Paths[Id].Own.Heap;
    if (Own.LiveBytes < Least)
      continue;
    std::vector<model::FunctionId> Frames = model::framesOf(Paths, Id);
    return "One path holds " + bytesText(Own.LiveBytes) + ", " +
           wholePercent(shareOf(Own.LiveBytes, All.LiveBytes)) + " of the heap at the end: " +
           Out.path(llvm::ArrayRef<model::FunctionId>(Frames).take_back(FewFrames),
                    Frames.size() > FewFrames);
  }
  return "";
}

std::string oneTarget(Printer &Out) {
  constexpr uint64_t NotableCalls = 1'000'000;
  constexpr uint64_t PartsPerNotable = 10;
  const Report &Subject = Out.subject();
  uint64_t Least = std::max(NotableCalls, analysis::callsOf(Subject.AllThreads) / PartsPerNotable);
  if (analysis::sumKinds(Subject.AllThreads)[static_cast<size_t>(CallKind::Virtual)] < Least)
    return "";
  for (const analysis::SiteRow &Row : analysis::sumSites(Subject.AllThreads)) {
    if (Row.Kind == CallKind::Virtual && Row.Targets.size() == 1 && Row.Calls >= Least)
      return "The virtual call in " + Out.nameOf(Row.Caller).str() + placeText(Subject, Row.From) +
             " has one target, " + Out.nameOf(Row.Targets.front().Fn).str() + ", in " +
             counted(Row.Calls, "call");
  }
  return "";
}

struct Rule {
  const char *Name;
  std::string (*Apply)(Printer &Out);
  const char *Option;           // of the view that has the evidence
  bool IsSaidElsewhere = false; // the text report has it in its heading, or at its end
};

constexpr Rule Rules[] = {
    {"deadlock", deadlock, "--locks", true},
    {"late_rank", lateRank, "--mpi", true},
    {"imbalanced_region", imbalancedRegion, "--openmp"},
    {"contended_lock", contendedLock, "--locks"},
    {"mostly_waiting", mostlyWaiting, "--tree --sort blocked"},
    {"hot_line", hotLine, "--lines"},
    {"heap_holder", heapHolder, "--memory"},
    {"one_target", oneTarget, "--sites --only virtual"},
};

} // namespace

bool mayHaveHotLine(const model::Profile &Whole) {
  // The lines are read in a second pass over the files, which a large job should not wait for.
  constexpr size_t MostProcesses = 256;
  if (Whole.Processes.size() > MostProcesses || !model::hasCpuTimes(Whole))
    return false;
  std::vector<const model::Thread *> All = analysis::threadsOf(Whole);
  uint64_t CpuNs = analysis::timesOf(All).CpuNs;
  return CpuNs >= NotableNs &&
         llvm::any_of(analysis::sumFunctions(All), [&](const analysis::FunctionRow &Row) {
           return shareOf(Row.Sum.Cpu.Ns, CpuNs) >= HotLineShare;
         });
}

void writeFindings(Printer &Out) {
  bool IsFirst = true;
  for (const Rule &One : Rules) {
    std::string Text = One.IsSaidElsewhere ? "" : One.Apply(Out);
    if (Text.empty())
      continue;
    if (std::exchange(IsFirst, false))
      Out.blankLine();
    Out.prose(Text + " (" + One.Option + ").", Tone::Warm);
  }
}

void putFindings(JsonWriter &Json) {
  Printer Names(Json.Subject, llvm::nulls());
  Json.attributeArray("findings", [&] {
    for (const Rule &One : Rules)
      if (std::string Text = One.Apply(Names); !Text.empty())
        Json.object([&] { Json.put({{"rule", One.Name}, {"text", Text + "."}}); });
  });
}

} // namespace tally::reports
