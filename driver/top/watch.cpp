// Each sample reads the live profiles anew, and takes the sample before away from them.

#include "driver/top/watch.h"

#include "driver/analysis/matching.h"
#include "driver/analysis/sums.h"
#include "driver/reader/merged/pack.h"
#include "driver/reader/reader.h"
#include "driver/reader/runs/profile_file.h"

#include <map>

namespace tally::top {
namespace {

using model::FunctionId;
using Matches = llvm::DenseMap<FunctionId, FunctionId>;

analysis::FunctionsOf functionsOf(const model::Profile &Whole) {
  analysis::FunctionsOf All{Whole.Code, {}};
  for (const analysis::FunctionRow &Row : analysis::sumFunctions(analysis::threadsOf(Whole)))
    All.Ids.push_back(Row.Fn);
  return All;
}

/// Never negative, though a function's time can shrink when sampling moves some of it to a callee.
uint64_t growth(uint64_t Before, uint64_t Now) { return Now - std::min(Before, Now); }

model::Thread recentWork(const model::Thread &Now, const model::Thread *Before,
                         const Matches &NowOf) {
  llvm::DenseMap<FunctionId, model::Figures> Earlier;
  if (Before)
    for (const analysis::FunctionRow &Row : analysis::sumFunctions(Before))
      if (auto Found = NowOf.find(Row.Fn); Found != NowOf.end())
        Earlier[Found->second] = Row.Sum;

  model::Thread Recent;
  Recent.IsTimed = Now.IsTimed;
  Recent.IsSampled = Now.IsSampled;
  model::ThreadTimes Earliest = Before ? Before->Times : model::ThreadTimes();
  Recent.Times = {growth(Earliest.CpuNs, Now.Times.CpuNs),
                  growth(Earliest.RunnableNs, Now.Times.RunnableNs),
                  growth(Earliest.BlockedNs, Now.Times.BlockedNs)};
  Recent.Paths.emplace_back();
  for (const analysis::FunctionRow &Row : analysis::sumFunctions(&Now)) {
    const model::Figures &Then = Earlier[Row.Fn];
    model::Path Added;
    Added.Fn = Row.Fn;
    Added.Own.Calls = growth(Then.Calls, Row.Sum.Calls);
    Added.Own.SelfNs = growth(Then.SelfNs, Row.Sum.SelfNs);
    Added.Own.SelfIsEstimated = Row.Sum.SelfIsEstimated;
    Added.Own.TotalIsEstimated = Row.Sum.TotalIsEstimated;
    Added.Own.Heap.Allocations = growth(Then.Heap.Allocations, Row.Sum.Heap.Allocations);
    Added.Own.Heap.LiveBytes = Row.Sum.Heap.LiveBytes;
    Added.FunctionTotalNs = growth(Then.TotalNs, Row.Sum.TotalNs);
    Added.Own.LacksCount = Row.Sum.LacksCount;
    // Each reading divides all the time anew, which must not pass for work that was done lately.
    model::CpuFigures &Cpu = Added.Own.Cpu;
    if (Added.Own.SelfNs != 0 || Row.Sum.Cpu.Samples > Then.Cpu.Samples)
      Cpu.Ns = std::min(growth(Then.Cpu.Ns, Row.Sum.Cpu.Ns), Recent.Times.CpuNs);
    if (Added.FunctionTotalNs != 0 || Row.Sum.Cpu.TotalSamples > Then.Cpu.TotalSamples)
      Cpu.TotalNs = std::max(growth(Then.Cpu.TotalNs, Row.Sum.Cpu.TotalNs), Cpu.Ns);
    Cpu.BlockedNs = std::min(growth(Then.Cpu.BlockedNs, Row.Sum.Cpu.BlockedNs), Added.Own.SelfNs);
    Recent.WallNs += Added.Own.SelfNs;
    if (Added.Own.Calls != 0 || Added.FunctionTotalNs != 0 || Added.Own.Cpu.TotalNs != 0 ||
        Added.Own.Heap.LiveBytes != 0)
      Recent.Paths.push_back(std::move(Added));
  }
  return Recent;
}

/// Only adaptive timing has a watcher thread that keeps a profile's wall time current.
void bringUpToNow(model::Process &One) {
  auto NowNs = static_cast<uint64_t>(
      std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count());
  if (One.Ended == model::Ending::Running && One.Mode != layout::Timing::Adaptive)
    One.WallNs = std::max(One.WallNs, growth(One.StartUnixNs + One.Covers.FromNs, NowNs));
}

/// After a reset, a thread's figures start anew.
using ThreadKey = std::tuple<llvm::StringRef, uint64_t, uint32_t>;
ThreadKey keyOf(const model::Process &Process, const model::Thread &Thread) {
  return {Process.File, Process.Covers.FromNs, Thread.Index};
}

bool isMerged(const std::string &Path) {
  llvm::Expected<std::shared_ptr<const reader::Pack>> Merged = reader::Pack::open(Path);
  return !llvm::errorToBool(Merged.takeError()) && *Merged;
}

} // namespace

size_t countRunning(const model::Profile &Whole) {
  return llvm::count_if(Whole.Processes, [](const model::Process &One) {
    return One.Ended == model::Ending::Running;
  });
}

std::vector<std::string> Watch::filesToRead() {
  reader::Selection Chosen = reader::selectFiles(Paths, /*AllRuns=*/true);
  Problems = std::move(Chosen.Skipped);
  std::vector<std::string> Files;
  for (const std::string &Path : Chosen.Files) {
    if (Finished.contains(Path))
      continue;
    llvm::Expected<reader::ProfileFile> File = reader::ProfileFile::open(Path);
    if (!File) {
      Problem Why = takeProblem(File.takeError());
      if (isMerged(Path))
        Finished.insert(Path);
      else
        Problems.push_back(std::move(Why));
      continue;
    }
    // After the first sample, a finished profile is of a process that has just ended, and is shown
    // once.
    if (LatestTime || File->isLive())
      Files.push_back(Path);
    else
      Finished.insert(Path);
  }
  return Files;
}

void Watch::update() {
  reader::Selection Chosen;
  Chosen.Files = filesToRead();
  auto Time = std::chrono::steady_clock::now();
  reader::ReadOptions How;
  How.Binaries = Binaries;
  Sample Next{std::move(reader::Reading(Chosen, How).Whole), {}};
  Next.Seconds = std::chrono::duration<double>(Time - LatestTime.value_or(Time)).count();

  std::map<ThreadKey, const model::Thread *> Before;
  for (const model::Process &Process : Latest.Whole.Processes)
    for (const model::Thread &Thread : Process.Threads)
      Before[keyOf(Process, Thread)] = &Thread;
  Matches NowOf = analysis::matchFunctions(functionsOf(Latest.Whole), functionsOf(Next.Whole));
  for (model::Process &Process : Next.Whole.Processes) {
    bringUpToNow(Process);
    for (const model::Thread &Thread : Process.Threads)
      Next.Recent.push_back(recentWork(Thread, Before[keyOf(Process, Thread)], NowOf));
    model::markIdleThreads(
        llvm::MutableArrayRef<model::Thread>(Next.Recent).take_back(Process.Threads.size()),
        [&](model::FunctionId Fn) { return Next.Whole.Code.function(Fn).Symbol; });
    if (Process.Ended != model::Ending::Running)
      Finished.insert(Process.File);
  }
  Latest = std::move(Next);
  LatestTime = Time;
}

} // namespace tally::top
