// The text views of time: the flat table, the call tree, and a function's callers and callees.

#include "driver/render/metrics.h"
#include "driver/reports/calls/calls.h"
#include "driver/reports/ranks/ranks.h"
#include "driver/reports/samples/samples.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reports {
namespace {

std::vector<bool> findLaterSiblings(const std::vector<analysis::TreeRow> &Rows) {
  std::vector<bool> HasLaterSibling(Rows.size());
  std::vector<bool> HasChild(Rows.size());
  for (size_t At = Rows.size(); At-- > 0;) {
    if (Rows[At].Depth != 0) {
      HasLaterSibling[At] = HasChild[Rows[At].Node.Parent];
      HasChild[Rows[At].Node.Parent] = true;
    }
  }
  return HasLaterSibling;
}

void writeSide(Printer &Out, const char *Title, const std::vector<analysis::Neighbour> &All,
               uint64_t WholeNs, bool IsTimed) {
  if (All.empty())
    return;
  TableWithMetrics Rows({numbersIf(IsTimed, "total%"),
                         numbersIf(IsTimed, "total"),
                         numbersIf(IsTimed, "self", 3),
                         numbersIf(Out.subject().HasCpuTimes, "total cpu", 1),
                         numbersIf(Out.subject().HasCounts, "calls"),
                         {"kind", Column::Words, 1},
                         {Title, Column::Names},
                         {"where", Column::Words, 2}});
  analysis::Shown<analysis::Neighbour> Shown = Out.subject().Select.neighbours(All);
  for (const analysis::Neighbour &Row : Shown.Rows) {
    bool HasTotal = Row.Has == analysis::Neighbour::Total::Own;
    Rows.add(
        {HasTotal ? Printer::totalShare(Row.Sum, WholeNs) : Cell(),
         HasTotal ? Out.total(Row.Sum) : Cell(Row.isRecursive() ? "recursive" : "-", Tone::Faint),
         HasTotal || Row.Sum.SelfNs != 0 ? Out.self(Row.Sum) : Cell(),
         HasTotal && Out.subject().HasCpuTimes ? Out.cpu(Row.Sum.Cpu.TotalNs) : Cell(),
         Out.calls(Row.Sum), llvm::join(kindNames(Row.Kinds), ","), Out.name(Row.Fn),
         Out.placeOf(Row.Fn)},
        Row.Sum);
  }
  Out.blankLine();
  Rows.write(Out, Shown.Omitted, "function");
}

void writeNeighbourhood(Printer &Out, const analysis::Neighbourhood &Around,
                        analysis::Threads Scope) {
  const model::Figures &Sum = Around.Centre.Sum;
  bool IsTimed = analysis::anyIsTimed(Scope);
  constexpr size_t MaxTitleWidth = 400;
  std::string Title = printable(Out.subject().fullName(Around.Centre.Fn));
  if (!Out.subject().Options.FullNames)
    Title = elide(Title, MaxTitleWidth);
  std::string Place = Out.placeOf(Around.Centre.Fn).Text;
  Out.prose(Place.empty() ? Title : Title + " in " + Place, Tone::Strong);

  std::string Facts = model::isOnlySampled(Sum) ? "calls not counted" : counted(Sum.Calls, "call");
  if (IsTimed)
    Facts += ", total " + Out.total(Sum).Text + " (" +
             Printer::totalShare(Sum, analysis::wallNsOf(Scope)).Text + " of all), self " +
             Out.self(Sum).Text;
  if (model::hasShortest(Sum))
    Facts += ", shortest " + timeText(Sum.ShortestNs);
  if (model::hasLongest(Sum))
    Facts += ", longest " + timeText(Sum.LongestNs);
  Out.prose(Facts);
  if (Out.subject().HasCpuTimes)
    Out.prose("total cpu " + Out.cpu(Sum.Cpu.TotalNs).Text + "; of its self time, " +
              Out.cpu(Sum.Cpu.Ns).Text + " on a CPU, " + Out.cpu(Sum.Cpu.RunnableNs).Text +
              " waiting for a core, " + Out.cpu(Sum.Cpu.BlockedNs).Text + " blocked");
  writeMetricLines(Out, Sum);
  writeSide(Out, "called by", Around.Callers, Sum.TotalNs, IsTimed);
  writeSide(Out, "calls to", Around.Callees, Sum.TotalNs, IsTimed);
}

} // namespace

std::vector<std::string> drawBranches(const std::vector<analysis::TreeRow> &Rows, size_t MaxDepth) {
  std::vector<bool> HasLaterSibling = findLaterSiblings(Rows);
  std::vector<std::string> Branches(Rows.size());
  std::string Trunks;
  for (size_t At = 0; At < Rows.size(); ++At) {
    size_t Depth = Rows[At].Depth;
    if (Depth > MaxDepth) {
      Branches[At] = Trunks + "[" + std::to_string(Depth) + "] ";
    } else if (Depth != 0) {
      Trunks.resize(2 * (Depth - 1));
      Branches[At] = Trunks + (HasLaterSibling[At] ? "|-" : "`-");
      Trunks += HasLaterSibling[At] ? "| " : "  ";
    }
  }
  return Branches;
}

bool showsCpuFirst(const Report &Subject) {
  using analysis::SortKey;
  llvm::StringRef Key = Subject.Options.Rows.Sort.value_or(SortKey::Cpu);
  return Subject.HasCpuTimes && (Key == SortKey::Cpu || Key == SortKey::TotalCpu);
}

void writeFunctions(Printer &Out, analysis::Threads Scope) {
  writeUnevenFunctions(Out);
  if (showsCpuFirst(Out.subject()))
    return writeCpuAndWaits(Out, Scope);
  bool IsTimed = analysis::anyIsTimed(Scope);
  uint64_t WallNs = analysis::wallNsOf(Scope);
  bool ShowsBlocked = Out.subject().Options.Rows.Sort == analysis::SortKey::Blocked;
  TableWithMetrics Rows({numbersIf(IsTimed, "self%"),
                         numbersIf(IsTimed, "self"),
                         numbersIf(IsTimed, "+/-", 1),
                         numbersIf(IsTimed, "total%", 3),
                         numbersIf(IsTimed, "total"),
                         numbersIf(ShowsBlocked, "blocked"),
                         numbersIf(Out.subject().HasCounts, "calls"),
                         numbersIf(IsTimed, "per call", 4),
                         {"function", Column::Names},
                         {"where", Column::Words, 2}});
  analysis::Shown<analysis::FunctionRow> Shown = Out.subject().Select.functions(Scope);
  for (const analysis::FunctionRow &Row : Shown.Rows)
    Rows.add({Printer::selfShare(Row.Sum, WallNs), Out.self(Row.Sum), Out.selfUncertainty(Row.Sum),
              Printer::totalShare(Row.Sum, WallNs), Out.total(Row.Sum),
              ShowsBlocked ? Out.cpu(Row.Sum.Cpu.BlockedNs) : Cell(), Out.calls(Row.Sum),
              Out.perCall(Row.Sum), Out.name(Row.Fn), Out.placeOf(Row.Fn)},
             Row.Sum);
  Rows.write(Out, Shown.Omitted, "function");
}

void writeTree(Printer &Out, analysis::Threads Scope) {
  bool HasCpu = Out.subject().HasCpuTimes;
  bool IsTimed = analysis::anyIsTimed(Scope);
  uint64_t WallNs = analysis::wallNsOf(Scope);
  TableWithMetrics Rows({numbersIf(IsTimed, "total%"),
                         numbersIf(IsTimed, "total"),
                         numbersIf(IsTimed, "self", 1),
                         numbersIf(HasCpu, "total cpu"),
                         numbersIf(Out.subject().HasCounts, "calls"),
                         {"call path", Column::Names}});
  analysis::Shown<analysis::TreeRow> Shown = Out.subject().Select.tree(Scope);
  // The branches may take half of what the figures leave.
  const size_t FiguresWidth = HasCpu ? 55 : 44;
  constexpr size_t MaxWidth = 1000;
  size_t Room = std::clamp(Out.subject().Options.Width, FiguresWidth + 16, MaxWidth) - FiguresWidth;
  std::vector<std::string> Branches = drawBranches(Shown.Rows, Room / 4);
  for (size_t At = 0; At < Shown.Rows.size(); ++At) {
    const model::Path &Node = Shown.Rows[At].Node;
    Cell Name = Out.name(Node.Fn);
    Name.Text = std::move(Branches[At]);
    Name.Tag += Node.IsFolded ? " [folded]" : Node.IsCut ? " [cut]" : "";
    Name.Tag += Node.IsRecursive ? " [recursive]" : "";
    Rows.add({Printer::totalShare(Node.Own, WallNs), Out.total(Node.Own), Out.self(Node.Own),
              HasCpu ? Out.cpu(Node.Own.Cpu.TotalNs) : Cell(), Out.calls(Node.Own),
              std::move(Name)},
             Node.Own);
  }
  Rows.write(Out, Shown.Omitted, "path");
}

void writeNeighbours(Printer &Out, analysis::Threads Scope) {
  constexpr size_t FewMatches = 3;
  std::vector<analysis::Neighbourhood> Matches =
      analysis::sumNeighbours(Scope, Out.subject().Centres);
  size_t Shown = Out.showsAll() ? Matches.size() : std::min(Matches.size(), FewMatches);
  if (Matches.empty())
    Out.prose("(not called)");
  for (size_t Index = 0; Index < Shown; ++Index) {
    if (Index != 0)
      Out.blankLine();
    writeNeighbourhood(Out, Matches[Index], Scope);
  }
  if (Shown < Matches.size()) {
    Out.blankLine();
    Out.prose("... and " + counted(Matches.size() - Shown, "more function") +
                  " of such a name (--top all)",
              Tone::Faint);
  }
}

} // namespace tally::reports
