// See sample_reader.h.

#include "driver/reader/samples/sample_reader.h"

#include "driver/reader/light/light_paths.h"
#include "driver/reader/light/light_sites.h"
#include "driver/reader/light/light_times.h"
#include "driver/reader/light/scarce_samples.h"
#include "driver/reader/runs/origin.h"
#include "driver/reader/samples/overhead.h"
#include "driver/reader/samples/path_times.h"
#include "driver/reader/samples/site_times.h"

#include "llvm/ADT/DenseSet.h"

namespace tally::reader {
namespace {

using model::PathId;

/// No sum of damaged times may overflow. One record holds at most this, some 417 days.
uint64_t plausible(uint64_t Ns) { return std::min(Ns, uint64_t{1} << 55); }

/// Nothing for a node that a running process made after its tree was read.
std::optional<uint32_t> idOf(const Image &Records, const ThreadFigures<std::vector> &Figures,
                             const layout::Node *Address) {
  const layout::Node *Found = Records.find(Address);
  uint32_t Id = Found ? Found->Id : 0;
  bool IsKnown = Found && Id < Figures.Nodes.size() && Figures.Nodes[Id] == Found;
  return IsKnown ? std::optional(Id) : std::nullopt;
}

model::ThreadTimes timesOf(const layout::ThreadTimes &Record, llvm::ArrayRef<Sample> Samples,
                           uint64_t WallNs) {
  // The sums of a process that is running, or was killed, may lag behind its samples.
  uint64_t SampledNs = 0;
  for (const Sample &One : Samples)
    SampledNs = plausible(SampledNs + One.CpuNs);
  model::ThreadTimes Times;
  Times.CpuNs = std::max(plausible(Record.CpuNs), std::min(SampledNs, WallNs));
  Times.RunnableNs = std::min(uint64_t{Record.RunnableNs}, excessOf(WallNs, Times.CpuNs));
  Times.BlockedNs = excessOf(WallNs, Times.CpuNs + Times.RunnableNs);
  Times.StoppedNs = std::min(uint64_t{Record.StoppedNs}, Times.BlockedNs);
  return Times;
}

/// The symbols of the C library's functions that mostly waited. Their insides only lead to a system
/// call, and would split one familiar row in several.
llvm::DenseSet<const char *> sleepersAmong(llvm::ArrayRef<Sample> Samples, FrameReader &Frames) {
  llvm::DenseMap<const char *, SiteSamples> Sums;
  for (const Sample &One : Samples) {
    Stack Seen = Frames.stackAt(One.Stack);
    SiteSamples &Sum = Sums[dropInsidesOfLibc(Seen)];
    Sum.CpuNs += One.CpuNs;
    Sum.BlockedNs += One.BlockedNs;
  }
  llvm::DenseSet<const char *> Sleepers;
  for (const auto &[Symbol, Sum] : Sums)
    if (Symbol && Sum.BlockedNs > Sum.CpuNs)
      Sleepers.insert(Symbol);
  return Sleepers;
}

/// Places each sample. One or two that stray into code without probes would only add rows at
/// random, so such code opens where it has a few more, or is all that there is.
void place(llvm::ArrayRef<Sample> Samples, FrameReader &Frames, StackPaths &Tree,
           const std::vector<model::Path> &Paths, bool HasNodes, ThreadSightings &Into) {
  constexpr uint64_t FewestToOpen = 3;
  constexpr uint64_t BlockedNsPerSample = 4'000'000;
  llvm::DenseMap<model::FunctionId, uint64_t> Counts;
  for (const Sample &One : Samples)
    Counts[Paths[One.Position].Fn] += One.CpuSamples + (One.BlockedNs / BlockedNsPerSample);
  llvm::DenseSet<const char *> Sleepers = sleepersAmong(Samples, Frames);
  for (const Sample &One : Samples) {
    Into.StalledNs[One.Position] += One.StalledNs;
    if (One.CpuNs == 0 && One.BlockedNs == 0)
      continue;
    Stack Seen = Frames.stackAt(One.Stack);
    bool MayAdd = !HasNodes || Counts[Paths[One.Position].Fn] >= FewestToOpen;
    if (!Seen.empty() && Seen.back()->findsEdges()) {
      DispatchSamples &Sum = Into.Dispatches;
      uint64_t &OfCaller = Sum.CpuNsByCaller[Paths[One.Position].Fn];
      OfCaller = plausible(OfCaller + One.CpuNs);
      Sum.CpuNs = plausible(Sum.CpuNs + One.CpuNs);
      Sum.Count = plausible(Sum.Count + One.CpuSamples);
    }
    Stack Outer = Seen;
    if (Sleepers.contains(dropInsidesOfLibc(Outer)))
      Seen = Outer;
    if (One.CpuNs != 0)
      Into.All.push_back(
          {Tree.placeOfWork(One.Position, One.Caller, Seen, MayAdd), One.CpuNs, One.CpuSamples});
    if (One.BlockedNs != 0)
      Into.All.push_back({Tree.placeOfWait(One.Position, Outer, MayAdd), 0, 0, One.BlockedNs});
  }
}

SamplesBySite sumBySite(llvm::ArrayRef<Sample> Samples) {
  SamplesBySite Sums;
  for (const Sample &One : Samples) {
    if (One.From == model::NoSite)
      continue;
    SiteSamples &Sum = Sums[{One.Caller, One.Position, One.From}];
    Sum.CpuNs += One.CpuNs;
    Sum.BlockedNs += One.BlockedNs;
  }
  return Sums;
}

std::vector<SampledCall> callsOnStacks(llvm::ArrayRef<Sample> Samples, FrameReader &Frames) {
  llvm::MapVector<std::pair<model::CodeAddress, const char *>, SampledCall> Calls;
  for (const Sample &One : Samples) {
    Stack Seen = Frames.stackAt(One.Stack);
    for (size_t At = 1; At < Seen.size(); ++At) {
      SampledCall &Made = Calls[{Seen[At - 1]->At, Seen[At]->Symbol.data()}];
      Made = {Seen[At - 1], Seen[At], plausible(Made.CpuNs + One.CpuNs),
              plausible(Made.BlockedNs + One.BlockedNs)};
    }
  }
  auto Found = llvm::make_second_range(Calls);
  return {Found.begin(), Found.end()};
}

/// What samples in the probes' shared routines say of their cost, or 0 if they are too few. That
/// shows what counts cannot, as when many thousands of targets miss the caches. The routines also
/// wait for loads that the program would have waited for, so only half of their time is taken.
uint64_t timeInProbes(llvm::ArrayRef<Sample> Samples, FrameReader &Frames) {
  constexpr uint64_t FewestSamples = 16;
  uint64_t Count = 0;
  uint64_t CpuNs = 0;
  for (const Sample &One : Samples)
    if (Stack Seen = Frames.stackAt(One.Stack); !Seen.empty() && Seen.back()->isProbeRoutine()) {
      Count = plausible(Count + One.CpuSamples);
      CpuNs = plausible(CpuNs + One.CpuNs);
    }
  return Count >= FewestSamples ? CpuNs / 2 : 0;
}

/// Of one figure in a section that each thread may have.
template <typename Section>
uint64_t sumOverThreads(const Image &Records, uint64_t Section::*Figure) {
  uint64_t Sum = 0;
  ListWalk Lists(Records);
  Lists.forEach(Records.header().NewestThread, [&](const layout::Thread &Record) {
    if (const auto *Found = Lists.findSection<Section>(Record.Sections))
      Sum = plausible(Sum + plausible(Found->*Figure));
  });
  return Sum;
}

} // namespace

SampleReader::SampleReader(const Image &Records, ThreadReader &Threads, SampledBinaries &Binaries,
                           CatalogAccess &Code)
    : Records(Records), Threads(Threads), Code(Code), Lists(Records),
      Frames(Records, Binaries, Code),
      Process(Lists.findSection<layout::Sampling>(Records.header().Sections)),
      KeepsHits(Binaries.needsHits()),
      HasLightCode(introduceLightFunctions(Records, Threads, Frames)),
      PathsLeft(Records.size() / 4), Unsampled(Records),
      SharedSamples(sumOverThreads(Records, &layout::StackShares::Count)),
      AllCpuNs(sumOverThreads(Records, &layout::ThreadTimes::CpuNs)) {}

void SampleReader::read(const layout::Thread &Record, const ThreadFigures<std::vector> &Figures,
                        const DecodeOptions &How, model::Thread &Into) {
  const auto *Own = Process ? Lists.findSection<layout::ThreadTimes>(Record.Sections) : nullptr;
  std::vector<Sample> Samples;
  if (Own) {
    Samples = readSamples(*Own, Figures, Into);
    Into.IsSampled = true;
    Into.Times = timesOf(*Own, Samples, Into.WallNs);
    if (Into.Paths.front().Own.SelfNs == Into.WallNs &&
        llvm::all_of(Samples, [](auto &One) { return One.CpuNs == 0; }))
      for (auto [Stack, CpuNs] : Unsampled.divide(Own->Start, Into.Times.CpuNs))
        Samples.push_back({0, 0, model::NoSite, Stack, CpuNs});
    Into.OverheadNs = std::min(std::max(likelyOverheadNs(Into.OverheadNs, Into.Times.CpuNs),
                                        timeInProbes(Samples, Frames)),
                               Into.WallNs);
    addTimes(*Own, Samples, Figures, Into);
    if (const auto *Shares = Lists.findSection<layout::StackShares>(Record.Sections))
      correctSharedTotals(Figures, sharedTimeOf(*Shares, Samples, Into.Paths), Threads.pathIds(),
                          Into.Paths);
    settleSiteTimes(sumBySite(Samples), Into);
  }
  if (!HasLightCode)
    return;
  Stack Start = Frames.stackAt(Own ? Own->Start : nullptr);
  joinLightPaths(Figures, Start.empty() ? model::Unprobed : Frames.functionOf(*Start.back()),
                 std::exchange(LightCallers, CallingFrames()), Code, Into);
  evenOutScarceSamples(partOf(Into.Times.CpuNs, AllCpuNs) *
                           partOf(ticksOfRun(Records.header()), How.AllTicks),
                       Code, Into);
  settleLightOverhead(Into, How.IsNet);
  settleLightSiteTimes(callsOnStacks(Samples, Frames), Code, Into);
}

SharedTime SampleReader::sharedTimeOf(const layout::StackShares &Shares,
                                      llvm::ArrayRef<Sample> Samples,
                                      llvm::ArrayRef<model::Path> Paths) {
  SharedTime Seen;
  Seen.WalkedNs = plausible(Shares.CpuNs);
  Seen.Samples = SharedSamples;
  Lists.forEach(Shares.Newest, [&](const layout::StackShare &One) {
    Seen.OnStackNs[One.Key & INT64_MAX] = plausible(One.CpuNs);
  });
  std::vector<bool> IsUncertain = findUncertainPaths(Paths);
  for (const Sample &One : Samples)
    if (IsUncertain[One.Position])
      Seen.CpuNs = plausible(Seen.CpuNs + One.CpuNs);
  for (size_t Id = 0; Id < Paths.size(); ++Id)
    Seen.BlockedNs += IsUncertain[Id] ? Paths[Id].Own.Cpu.BlockedNs : 0;
  return Seen;
}

std::vector<Sample> SampleReader::readSamples(const layout::ThreadTimes &Own,
                                              const ThreadFigures<std::vector> &Figures,
                                              const model::Thread &Thread) {
  llvm::ArrayRef<PathId> Ids = Threads.pathIds();
  std::vector<Sample> Samples;
  Lists.forEach(Own.NewestSample, [&](const layout::Sample &One) {
    std::optional<uint32_t> Node = idOf(Records, Figures, One.Path);
    if (!Node)
      return;
    Sample &Added = Samples.emplace_back(Sample{Ids[*Node], Thread.Paths[Ids[*Node]].Parent,
                                                model::NoSite, One.Stack, plausible(One.CpuNs),
                                                plausible(One.CpuCount), plausible(One.BlockedNs),
                                                plausible(One.StalledNs), Records.find(One.Heap)});
    if (std::optional<uint32_t> Caller = idOf(Records, Figures, One.Caller)) {
      Added.Caller = Ids[*Caller];
      const layout::Function *Fn = Figures.Functions[*Caller];
      if (uint64_t Site = One.SiteIndex; Fn && Site <= Fn->SiteCount)
        Added.From = Threads.siteOf(Fn, Site);
    }
  });
  std::reverse(Samples.begin(), Samples.end());
  return Samples;
}

/// Outside full probes, the tree cannot say where a thread is.
void SampleReader::findLastPath(const layout::ThreadTimes &Own,
                                const ThreadFigures<std::vector> &Figures, StackPaths &Tree,
                                model::Thread &Into) {
  if ((Process->Flags & layout::KeepsLastSamples) == 0 || Into.HasEnded ||
      (Into.LastSeen != 0 && !HasLightCode))
    return;
  const layout::Sample *Last = Records.find(Own.LastSample);
  std::optional<uint32_t> Node = Last ? idOf(Records, Figures, Last->Path) : std::nullopt;
  if (!Node || Threads.pathIds()[*Node] != Into.LastSeen)
    return;
  Stack Outer = Frames.stackAt(Last->Stack);
  dropInsidesOfLibc(Outer);
  Into.LastSeen = Tree.placeOfWait(Into.LastSeen, Outer, /*MayAdd=*/true).Path;
}

void SampleReader::addTimes(const layout::ThreadTimes &Own, llvm::ArrayRef<Sample> Samples,
                            const ThreadFigures<std::vector> &Figures, model::Thread &Into) {
  llvm::ArrayRef<PathId> Ids = Threads.pathIds();
  ThreadSightings Seen(Into.Paths.size());
  Seen.KeepsHits = KeepsHits;
  // The routine has about as many loads as the probes of a whole call.
  Seen.Dispatches.RoutineNs = (Records.header().CallCostQ8 / 0x1p8) *
                              (static_cast<double>(Records.header().NsPerTickQ32) / 0x1p32);
  for (size_t Id = 0; Id < Ids.size(); ++Id) {
    Seen.MovedNs[Ids[Id]] += Figures.Paths[Id].MovedNs;
    if (!Figures.Paths[Id].IsUnused)
      Seen.Timers[Ids[Id]] = {*Figures.Nodes[Id], Figures.Paths[Id]};
  }
  if (!Samples.empty()) {
    StackPaths Tree(Into.Paths, Frames, Code, PathsLeft, HasLightCode ? &LightCallers : nullptr);
    place(Samples, Frames, Tree, Into.Paths, Into.Paths.size() > 1 && !HasLightCode, Seen);
    for (const Sample &One : Samples)
      if (One.Heap) {
        PathId Allocating = Tree.placeOfAllocation(Frames.stackAt(One.Stack));
        Into.Paths[Allocating].Own.Heap += Threads.heap().figuresOf(One.Heap);
      }
    findLastPath(Own, Figures, Tree, Into);
  }
  auto StallRow = [&] {
    return Code.addFunction(
        {Code.intern(model::StalledName), Code.intern(""), 0, /*IsNative=*/true},
        /*OnePerSymbol=*/true);
  };
  settlePathTimes(std::move(Seen), StallRow, Known, Into);
}

void SampleReader::complete(model::Process &Into) const {
  if (!Process)
    return;
  model::Sampling &Result = Into.Samples;
  Result.Obstacle = Process->Obstacle;
  Result.Flags = Process->Flags;
  Result.StoppedNs = std::min(uint64_t{Process->StoppedNs}, Into.WallNs);
  for (model::Thread &One : Into.Threads) {
    Result.IsOn |= One.IsSampled;
    Result.Times += One.Times;
    if ((Result.Flags & layout::WasPreloaded) != 0 && One.Calls.empty())
      One.Paths.front().Own.LacksCount = true;
  }
  model::markIdleThreads(Into.Threads,
                         [&](model::FunctionId Fn) { return Code.function(Fn).Symbol; });
}

void forEachSampledAddress(
    const Image &Records, llvm::function_ref<void(const layout::SampledObject &, uint64_t)> Visit) {
  ListWalk Lists(Records);
  llvm::DenseSet<const layout::StackFrame *> Met;
  auto VisitStack = [&](const layout::StackFrame *Innermost) {
    for (const auto *One = Records.find(Innermost); One && Met.insert(One).second;
         One = Records.find(One->Caller))
      if (const layout::SampledObject *Object = Records.find(One->Object);
          Object && (One->Flags & layout::FrameIsTallys) == 0)
        Visit(*Object, One->Address);
  };
  Lists.forEach(Records.header().NewestThread, [&](const layout::Thread &Record) {
    if (const auto *Own = Lists.findSection<layout::ThreadTimes>(Record.Sections)) {
      VisitStack(Own->Start);
      Lists.forEach(Own->NewestSample, [&](const layout::Sample &One) { VisitStack(One.Stack); });
    }
  });
}

} // namespace tally::reader
