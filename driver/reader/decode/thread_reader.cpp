// Copies paths and calls out of a file, leaving out those that were never used.

#include "driver/reader/decode/thread_reader.h"

#include "rt/format/recursion.h"
#include "rt/format/regions.h"
#include "rt/format/wording.h"

#include <cstring>

namespace tally::reader {
namespace {

model::Path pathOf(const PathFigures &From, model::FunctionId Fn, model::PathId Parent) {
  model::Path Result{Fn, Parent, {}, From.FunctionTotalNs, From.IsRecursive, From.IsShared};
  Result.IsPathless = From.IsPathless;
  Result.IsFolded = From.IsFolded;
  model::Figures &Own = Result.Own;
  Own.Calls = From.Calls;
  Own.LacksCount = From.LacksCount;
  Own.ChildCalls = From.ChildCalls;
  Own.SelfNs = From.SelfNs;
  Own.TotalNs = From.TotalNs;
  Own.OverheadNs = From.OverheadNs;
  Own.SelfSamples = Own.TotalSamples = From.Sightings;
  Own.ShortestNs = From.ShortestNs;
  Own.LongestNs = From.LongestNs;
  Own.AllTimed = From.AllTimed;
  Own.LacksShortest = From.LacksShortest;
  Own.SelfIsEstimated = From.SelfIsEstimated;
  Own.TotalIsEstimated = From.TotalIsEstimated;
  return Result;
}

/// The root is shown as a row beside the outermost functions, not above them.
void makeRootALeaf(model::Path &Root) {
  Root.IsRecursive = false;
  Root.Own.TotalNs = Root.Own.SelfNs;
  Root.Own.TotalIsEstimated = Root.Own.SelfIsEstimated;
  Root.Own.AllTimed = false;
}

/// Regions cost the same with either form of probe.
bool isMostlyLight(const ThreadFigures<std::vector> &Figures) {
  uint64_t LightNs = 0;
  uint64_t DefaultNs = 0;
  for (auto [Path, Fn] : llvm::zip(Figures.Paths, Figures.Functions))
    (Path.IsPathless ? LightNs : DefaultNs) += layout::isRegion(Fn) ? 0 : Path.OverheadNs;
  return LightNs >= DefaultNs;
}

void addUpSamples(std::vector<model::Path> &Paths) {
  for (size_t Id = Paths.size(); Id-- > 1;)
    if (Paths[Id].Parent != 0)
      Paths[Paths[Id].Parent].Own.TotalSamples += Paths[Id].Own.TotalSamples;
}

} // namespace

llvm::StringRef ThreadReader::textAt(const layout::Text *Address) {
  const layout::Text *Found = Records.find(Address);
  Damaged |= Address && !Found;
  auto [Entry, IsNew] = Texts.try_emplace(Found);
  if (IsNew) {
    std::string_view Text = Records.text(Address);
    // Texts do not overlap, so together they are no longer than the file.
    if (Text.size() > TextBytesLeft)
      Text = {};
    Damaged |= Found && Found->Size != Text.size();
    TextBytesLeft -= Text.size();
    Entry->second = Code.intern(Text);
  }
  return Entry->second;
}

model::FunctionId ThreadReader::functionOf(const layout::Function *Record) {
  if (!Record)
    return model::Unprobed;
  auto [Entry, IsNew] = Functions.try_emplace(Record);
  if (IsNew) {
    uint8_t Flags = Record->Flags;
    model::Function Fn{textAt(Record->Symbol),
                       textAt(Record->File),
                       Record->Line,
                       (Flags & layout::FunctionIsNative) != 0,
                       (Flags & layout::FunctionIsRegion) != 0,
                       groupsOf(*Record)};
    if (Fn.IsNative)
      Fn.Library = textAt(Record->Library);
    if ((Flags & layout::FunctionHasLambdas) != 0)
      Fn.LambdaLines = textAt(Record->LambdaLines);
    if (Fn.Symbol.empty())
      Fn.Symbol = Code.intern(Fn.IsNative ? Symbols.nameOf(Fn.File, Record->Address) : "[unknown]");
    Entry->second = Code.addFunction(Fn, wording::isOnePerSymbol(Flags));
  }
  return Entry->second;
}

model::FunctionId ThreadReader::hostOf(const layout::Function *Record) {
  return functionOf(layout::isRegion(Record) ? Records.find(Record->Host) : Record);
}

model::SiteId ThreadReader::siteOf(const layout::Function *Caller, uint32_t SiteIndex) {
  if (SiteIndex == 0)
    return model::NoSite;
  auto [Entry, IsNew] = Sites.try_emplace({Caller, SiteIndex});
  if (IsNew) {
    const layout::Site &Record = layout::sitesOf(*Caller)[SiteIndex - 1];
    Entry->second =
        Code.addSite({hostOf(Caller), textAt(Record.File), Record.Line, Record.Column}, SiteIndex);
  }
  return Entry->second;
}

model::Thread ThreadReader::read(const layout::Thread &Record,
                                 const ThreadFigures<std::vector> &Figures) {
  model::Thread Result;
  Result.Tid = Record.Tid;
  Result.Index = Record.Index;
  Result.Members = std::max(uint32_t{Record.Members}, 1U);
  Result.Name.assign(Record.Name, strnlen(Record.Name, sizeof(Record.Name)));
  if (Record.GivenName)
    Result.Name = Records.text(Record.GivenName).substr(0, layout::MaxNameBytes);
  Result.HasEnded = Record.HasEnded != 0;
  Result.HasCrashed = Record.HasCrashed != 0;
  std::copy_n(Record.Bytes, layout::PartCount, Result.ToolBytes.begin());
  Result.WallNs = Figures.WallNs;
  Result.OverheadNs = Figures.OverheadNs;
  Result.IsMostlyLight = isMostlyLight(Figures);

  // A path that was never used is left out, and its id maps to its parent's.
  Ids.assign(Figures.Paths.size(), 0);
  Result.Paths.reserve(Ids.size());
  for (size_t Id = 0; Id < Ids.size(); ++Id) {
    const PathFigures &Path = Figures.Paths[Id];
    model::PathId Parent = Ids[Path.Parent];
    Ids[Id] = Path.IsUnused ? Parent : static_cast<model::PathId>(Result.Paths.size());
    if (!Path.IsUnused)
      Result.Paths.push_back(pathOf(Path, functionOf(Figures.Functions[Id]), Parent));
    Result.Paths[Ids[Id]].Own.Heap += Heap.figuresOf(*Figures.Nodes[Id]);
    addValues(*Figures.Nodes[Id], Result.Paths[Ids[Id]].Own.Values);
  }
  Metrics.read(Record, Figures, Ids, Result.Paths);
  Result.LastSeen = Ids[Figures.LastSeen];
  makeRootALeaf(Result.Paths.front());
  addUpSamples(Result.Paths);
  countRecursionOnce<std::vector>(Result.Paths, [&](size_t Id) { return Result.Paths[Id].Fn; });

  Result.Calls.reserve(Figures.Calls.size());
  for (const CallFigures &Call : Figures.Calls) {
    const layout::Function *Caller = Figures.Functions[Call.Caller];
    Result.Calls.push_back({Ids[Call.Caller], Ids[Call.Callee], siteOf(Caller, Call.SiteIndex),
                            Call.Kind, Call.Calls,
                            layout::isRegion(Caller) ? hostOf(Caller) : model::Unprobed,
                            layout::isRegion(Figures.Functions[Call.Callee])});
  }
  return Result;
}

} // namespace tally::reader
