// See lines.h.

#include "driver/analysis/lines.h"

#include "driver/model/preorder.h"
#include "driver/symbols/source_text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

namespace tally::analysis {
namespace {

using model::FunctionId;
using model::SourceLine;

/// Visit takes the lines of each hit that Keeps, from its function's own to the innermost.
void forEachHit(const model::Profile &Whole, Threads Scope, LineFilter Keeps,
                llvm::function_ref<void(llvm::ArrayRef<SourceLine>, const model::Hit &)> Visit) {
  std::vector<SourceLine> Chain;
  std::vector<FunctionId> Functions;
  for (const FunctionRow &Row : sumFunctions(Scope)) {
    for (const model::Hit &One : Row.Sum.Cpu.Hits) {
      llvm::ArrayRef<SourceLine> Lines = Whole.Source.linesAt(One.At);
      Chain.assign(Lines.rbegin(), Lines.rend());
      Chain.resize(std::max<size_t>(Chain.size(), 1));
      Chain.front().Fn = Row.Fn;
      Functions.clear();
      for (const SourceLine &Line : Chain)
        Functions.push_back(Line.Fn);
      if (Keeps(Functions))
        Visit(Chain, One);
    }
  }
}

struct Inlined {
  uint32_t Parent = 0;
  FunctionId Fn = model::Unprobed;
  SourceLine CalledAt;
  model::CpuFigures Cpu;
};

/// The first element stands above the roots, and a parent precedes its children.
std::vector<Inlined> collectInlined(const model::Profile &Whole, Threads Scope, LineFilter Keeps) {
  std::vector<Inlined> All(1);
  llvm::DenseMap<std::tuple<uint32_t, FunctionId, const char *, uint32_t>, uint32_t> Ids;
  forEachHit(Whole, Scope, Keeps, [&](llvm::ArrayRef<SourceLine> Chain, const model::Hit &One) {
    uint32_t Id = 0;
    SourceLine From;
    for (const SourceLine &Line : Chain) {
      auto [Entry, IsNew] = Ids.try_emplace({Id, Line.Fn, From.File.data(), From.Line}, All.size());
      if (IsNew)
        All.push_back({Id, Line.Fn, From, {}});
      Id = Entry->second;
      All[Id].Cpu.TotalNs += One.CpuNs;
      All[Id].Cpu.TotalSamples += One.Samples;
      From = Line;
    }
    All[Id].Cpu.Ns += One.CpuNs;
    All[Id].Cpu.Samples += One.Samples;
  });
  return All;
}

} // namespace

std::vector<LineRow> sumLines(const model::Profile &Whole, Threads Scope, LineFilter Keeps,
                              bool ByOwner) {
  RowsBy<std::tuple<FunctionId, const char *, const char *, uint32_t>, LineRow> Sums;
  forEachHit(Whole, Scope, Keeps, [&](llvm::ArrayRef<SourceLine> Chain, const model::Hit &One) {
    const SourceLine &Line = Chain.back();
    LineRow &Row = Sums[{ByOwner ? Chain.front().Fn : model::Unprobed,
                         Whole.Code.function(Line.Fn).Symbol.data(), Line.File.data(), Line.Line}];
    Row = {Chain.front().Fn, Line, Row.CpuNs + One.CpuNs, Row.Samples + One.Samples};
  });
  std::vector<LineRow> Rows = Sums.take();
  llvm::stable_sort(Rows, [](const LineRow &A, const LineRow &B) {
    return std::tie(B.CpuNs, A.Line.File, A.Line.Line) <
           std::tie(A.CpuNs, B.Line.File, B.Line.Line);
  });
  return Rows;
}

InlinedTree sumInlined(const model::Profile &Whole, Threads Scope, LineFilter Keeps, size_t Top) {
  std::vector<Inlined> All = collectInlined(Whole, Scope, Keeps);
  std::vector<uint32_t> Ids;
  for (uint32_t Id = 1; Id < All.size(); ++Id)
    if (All[Id].Parent != 0)
      Ids.push_back(Id);
  // No function has more time than its parent, so each parent stays ahead of its children.
  auto HeaviestFirst = [&](uint32_t A, uint32_t B) {
    return std::tie(All[B].Cpu.TotalNs, A) < std::tie(All[A].Cpu.TotalNs, B);
  };
  llvm::sort(Ids, HeaviestFirst);
  InlinedTree Result;
  Result.Functions.Omitted = Top == 0 ? 0 : Ids.size() - std::min(Top, Ids.size());
  std::set<uint32_t, decltype(HeaviestFirst)> Shown(HeaviestFirst);
  for (uint32_t Id : llvm::drop_end(Ids, Result.Functions.Omitted))
    Shown.insert({Id, All[Id].Parent});
  std::vector<Inlined> Kept(1);
  std::vector<uint32_t> Positions(All.size());
  for (uint32_t Id : Shown) {
    Positions[Id] = Kept.size();
    Kept.emplace_back(All[Id]).Parent = Positions[All[Id].Parent];
  }

  std::vector<TreeRow> &Rows = Result.Functions.Rows;
  model::Preorder Walk = model::preorderOf(Kept);
  for (uint32_t Index : llvm::drop_begin(Walk.Order)) {
    const Inlined &One = Kept[Index];
    TreeRow Row;
    Row.Node.Fn = One.Fn;
    Row.Node.Own.Cpu = One.Cpu;
    if (One.Parent != 0) {
      Row.Node.Parent = Positions[One.Parent];
      Row.Depth = Rows[Row.Node.Parent].Depth + 1;
    }
    Row.Id = Positions[Index] = Rows.size();
    Rows.push_back(std::move(Row));
    Result.CalledAt.push_back(One.CalledAt);
  }
  return Result;
}

std::vector<FunctionId> functionsWithInlined(const model::Profile &Whole) {
  std::vector<FunctionId> All;
  for (const FunctionRow &Row : sumFunctions(threadsOf(Whole)))
    All.push_back(Row.Fn);
  for (const auto &[At, Lines] : Whole.Source.Lines)
    for (const SourceLine &Line : Lines)
      All.push_back(Line.Fn);
  llvm::sort(All);
  All.erase(std::unique(All.begin(), All.end()), All.end());
  return All;
}

SourceLines::SourceLines(const model::Profile &Whole, llvm::ArrayRef<SourceLine> Wanted,
                         uint32_t LinesAround) {
  llvm::MapVector<llvm::StringRef, std::vector<uint32_t>> Numbers;
  for (const SourceLine &Line : Wanted)
    if (Line.Line != 0 && !Line.File.empty())
      Numbers[Line.File].push_back(Line.Line);
  for (const auto &[File, Lines] : Numbers) {
    model::SourceVersion Version = Whole.Source.Versions.lookup(File.data());
    symbols::SourceText Text = symbols::readSourceLines({File.str(), Version.Md5.str()},
                                                        Version.BuiltNs, Lines, LinesAround);
    if (Text.State != symbols::SourceState::Found)
      Gaps.push_back(("'" + File + "' " + symbols::describe(Text.State)).str());
    ByFile[File.data()] = std::move(Text.Lines);
  }
}

std::optional<llvm::StringRef> SourceLines::textOf(const SourceLine &Line) const {
  std::optional<llvm::StringRef> Text = indentedTextOf(Line);
  return Text ? Text->ltrim(' ') : Text;
}

std::optional<llvm::StringRef> SourceLines::indentedTextOf(const SourceLine &Line) const {
  if (auto File = ByFile.find(Line.File.data()); File != ByFile.end())
    if (auto Found = File->second.find(Line.Line); Found != File->second.end())
      return llvm::StringRef(Found->second);
  return std::nullopt;
}

} // namespace tally::analysis
