// Names frames, walks stacks and lists measures, so that all formats agree on them.

#include "driver/exports/stacks.h"

#include "driver/analysis/figures.h"
#include "driver/analysis/metrics.h"
#include "driver/model/preorder.h"
#include "driver/support/text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace tally::exports {
namespace {

using llvm::StringRef;
using model::Figures;

/// Adds a suffix to each name that several frames have, if that tells any of them apart.
void tellApart(std::vector<Frame> &All, llvm::function_ref<std::string(FrameId)> SuffixOf) {
  llvm::StringMap<std::vector<FrameId>> ByName;
  for (FrameId Id = 0; Id < All.size(); ++Id)
    ByName[All[Id].Name].push_back(Id);
  for (const auto &Entry : ByName) {
    const std::vector<FrameId> &Alike = Entry.getValue();
    if (Alike.size() == 1 || llvm::all_equal(llvm::map_range(Alike, SuffixOf)))
      continue;
    for (FrameId Id : Alike)
      All[Id].Name += " [" + SuffixOf(Id) + "]";
  }
}

bool isTimed(const model::Process &One) { return One.Mode != layout::Timing::Off; }

/// Nothing if the profile does not hold it.
std::optional<Measure> measureOf(const model::Profile &Whole, const Weight &By) {
  if ((StringRef(By.Name) == TimeMeasure && llvm::none_of(Whole.Processes, isTimed)) ||
      (StringRef(By.Key) == "calls" && !analysis::hasCounts(Whole)))
    return std::nullopt;
  for (const analysis::Figure *One : analysis::figuresOf(Whole)) {
    bool IsTime = One->In == analysis::Unit::Ns;
    if (StringRef(One->Key) == By.Key)
      return Measure{By.Name,
                     IsTime                             ? "nanoseconds"
                     : One->In == analysis::Unit::Bytes ? "bytes"
                                                        : "count",
                     [One](const Figures &Own) { return One->Of(Own).value_or(0); }};
  }
  return std::nullopt;
}

} // namespace

std::string clipped(StringRef Text) {
  return printable(Text.take_front(model::LongNameBytes)) +
         (Text.size() > model::LongNameBytes ? "..." : "");
}

void replaceAll(std::string &Text, StringRef Old, StringRef New) {
  for (size_t At = Text.find(Old); At != std::string::npos; At = Text.find(Old, At + New.size()))
    Text.replace(At, Old.size(), New);
}

Frames::Frames(const Export &Subject, void (*Respell)(std::string &Name)) {
  auto Spelt = [&](StringRef Text) {
    std::string Name = clipped(Text);
    if (Respell)
      Respell(Name);
    return Name;
  };
  All.push_back({model::Unprobed, "[frames missing]", "", 0});
  for (const model::Thread *Thread : analysis::threadsOf(Subject.Whole)) {
    for (const model::Path &Path : Thread->Paths) {
      if (!Ids.try_emplace(Path.Fn, All.size()).second)
        continue;
      const model::Function &Fn = Subject.Whole.Code.function(Path.Fn);
      bool HasSource = !Fn.IsNative || Fn.Line != 0;
      All.push_back({Path.Fn, Spelt(Subject.Names.full(Path.Fn)), HasSource ? clipped(Fn.File) : "",
                     Fn.Line});
    }
  }
  tellApart(All, [&](FrameId Id) {
    return Subject.Whole.Code.function(All[Id].Fn).IsRegion ? "region" : Spelt(All[Id].File);
  });
  tellApart(All, [&](FrameId Id) { return Spelt(Subject.Names.symbol(All[Id].Fn)); });
  tellApart(All, [](FrameId Id) { return std::to_string(Id); });
}

void forEachStack(analysis::Threads Scope, const Frames &Known,
                  llvm::function_ref<void(llvm::ArrayRef<FrameId>, const model::Path &)> Visit) {
  std::vector<model::Path> Paths = analysis::sumPaths(Scope, /*KeepsPathless=*/true);
  model::Preorder Walk = model::preorderOf(Paths);
  std::vector<uint32_t> Depths(Paths.size());
  std::vector<FrameId> Stack;
  std::vector<FrameId> Shortened;
  for (model::PathId Id : llvm::drop_begin(Walk.Order)) {
    const model::Path &Path = Paths[Id];
    Stack.resize(Depths[Path.Parent]);
    if (Path.IsCut)
      Stack.push_back(Frames::Missing);
    Stack.push_back(Known.idOf(Path.Fn));
    Depths[Id] = Stack.size();
    if (Stack.size() <= MaxStackDepth) {
      Visit(Stack, Path);
      continue;
    }
    Shortened.assign(Stack.begin(), Stack.begin() + (MaxStackDepth / 2) - 1);
    Shortened.push_back(Frames::Missing);
    Shortened.insert(Shortened.end(), Stack.end() - (MaxStackDepth / 2), Stack.end());
    Visit(Shortened, Path);
  }
}

std::vector<Measure> measuresOf(const model::Profile &Whole) {
  std::vector<Measure> All;
  for (const Weight &By : Weights)
    if (std::optional<Measure> Found = measureOf(Whole, By))
      All.push_back(*Found);
  // The samples' CPU time takes the place of the metric of that name.
  for (model::MetricId Id : analysis::metricsOf(Whole))
    if (StringRef(analysis::metricName(Id)) != CpuMeasure || !model::hasCpuTimes(Whole))
      All.push_back({std::string(analysis::metricName(Id)),
                     analysis::isTimeMetric(Id) ? "nanoseconds" : "count",
                     [Id](const Figures &Own) {
                       const model::MetricFigure *Found = Own.Metrics.find(Id);
                       return Found ? Found->Self : 0;
                     }});
  // A format must have something to list, even of a program that recorded nothing.
  if (All.empty())
    All.push_back({TimeMeasure, "nanoseconds", [](const Figures &Own) { return Own.SelfNs; }});
  return All;
}

uint64_t shareOfHit(const Measure &By, const Figures &Own, const model::Hit &One) {
  if (By.Name != TimeMeasure)
    return By.Name == CpuMeasure ? One.CpuNs : 0;
  uint64_t AwakeNs = Own.SelfNs - std::min(Own.SelfNs, Own.Cpu.BlockedNs);
  return static_cast<__uint128_t>(AwakeNs) * One.CpuNs /
         std::max({Own.Cpu.Ns, One.CpuNs, uint64_t{1}});
}

llvm::Expected<Measure> weightOf(const Export &Subject) {
  if (std::optional<Measure> Found = measureOf(Subject.Whole, *Subject.By))
    return *Found;
  if (StringRef(Subject.By->Name) == TimeMeasure)
    return fail("the profile holds no times, as the run had TALLY_TIMING=off",
                "give --weight calls");
  if (StringRef(Subject.By->Name) == CpuMeasure)
    return fail("the profile holds no CPU times", "give --weight time");
  if (StringRef(Subject.By->Key) == "calls")
    return fail("the program has no probes, so nobody counted its calls", "give --weight cpu");
  return fail("the profile holds no allocations", "run the program with TALLY_HEAP=1");
}

} // namespace tally::exports
