// The view of source lines and of inlined functions, in each format.

#include "driver/analysis/lines.h"
#include "driver/reports/calls/calls.h"
#include "driver/reports/samples/samples.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace tally::reports {
namespace {

using analysis::LineRow;
using analysis::SourceLines;
using model::SourceLine;

/// Keeps the code in and below the functions that were asked for, wherever they were inlined.
class Wanted {
public:
  explicit Wanted(const Report &Subject) : Subject(Subject) {
    for (model::FunctionId Fn : Subject.Centres)
      Symbols.insert(Subject.Names.symbol(Fn).data());
  }

  bool operator()(llvm::ArrayRef<model::FunctionId> Functions) const {
    auto IsNamed = [&](auto Fn) { return Symbols.contains(Subject.Names.symbol(Fn).data()); };
    return (Symbols.empty() || llvm::any_of(Functions, IsNamed)) && Subject.Select.keeps(Functions);
  }

private:
  const Report &Subject;
  llvm::DenseSet<const char *> Symbols;
};

std::vector<SourceLine> linesOf(llvm::ArrayRef<LineRow> Rows) {
  std::vector<SourceLine> Lines;
  for (const LineRow &Row : Rows)
    Lines.push_back(Row.Line);
  return Lines;
}

/// A line of source says most at its start.
std::string startOf(std::string Printable, size_t Width) {
  constexpr llvm::StringRef Dots = "...";
  if (widthOf(Printable) <= Width)
    return Printable;
  size_t End = 0;
  for (size_t Used = Dots.size(); End < Printable.size();) {
    size_t Bytes = llvm::getNumBytesForUTF8(Printable[End]);
    Used += widthOf(llvm::StringRef(Printable).substr(End, Bytes));
    if (Used > Width)
      break;
    End += Bytes;
  }
  return Printable.replace(End, std::string::npos, Dots);
}

/// Adds a last column with the source, which takes what the others leave of the width.
void writeWithSource(Printer &Out, std::vector<Column> Columns, std::vector<std::vector<Cell>> Rows,
                     llvm::ArrayRef<SourceLine> Lines, const SourceLines &Source) {
  constexpr size_t Gap = 2;
  constexpr size_t NarrowestSource = 16;
  size_t Width = Out.subject().Options.Width;
  size_t Taken = 0;
  for (size_t At = 0; At < Columns.size(); ++At) {
    size_t Widest = widthOf(Columns[At].Title);
    for (const std::vector<Cell> &Row : Rows)
      Widest = std::max(Widest, Row[At].Text.size() + Row[At].Name.size() + Row[At].Tag.size());
    Taken += Gap + (Columns[At].Holds == Column::Names ? std::min(Widest, Width / 3) : Widest);
  }
  size_t Room = std::max(Width, Taken + NarrowestSource) - Taken;
  Columns.push_back({"source", Column::Words});
  Table Whole(std::move(Columns));
  for (auto [Row, Line] : llvm::zip(Rows, Lines)) {
    std::string Text = printable(Source.textOf(Line).value_or(""));
    Row.emplace_back(Out.subject().Options.FullNames ? Text : startOf(Text, Room));
    Whole.add(std::move(Row));
  }
  Out.table(Whole);
}

Cell nameOf(Printer &Out, model::FunctionId Fn) {
  // An inlined function has no probes, but it is no native code for that.
  Cell Name = Out.name(Fn);
  Name.Tag.clear();
  Name.Style = Tone::Plain;
  Name.Of.Id = static_cast<uint32_t>(llvm::hash_value(Out.subject().Names.symbol(Fn)));
  return Name;
}

Cell placeOf(Printer &Out, const LineRow &Row) {
  if (Row.Line.Line != 0)
    return Printer::place(Row.Line.File, Row.Line.Line);
  Out.explain("(no line): code without debug information, code that the compiler made from "
              "several lines, or time between samples.");
  return {"(no line)", Tone::Faint};
}

void writeTitle(Printer &Out, llvm::ArrayRef<LineRow> Rows, uint64_t AllCpuNs) {
  constexpr size_t FewNames = 3;
  std::vector<llvm::StringRef> Names;
  for (model::FunctionId Fn : Out.subject().Centres)
    if (Names.size() <= FewNames && !llvm::is_contained(Names, Out.nameOf(Fn)))
      Names.push_back(Out.nameOf(Fn));
  if (Names.size() > FewNames)
    Names.back() = "others of such a name";
  uint64_t CpuNs = 0;
  uint64_t Samples = 0;
  for (const LineRow &Row : Rows) {
    CpuNs += Row.CpuNs;
    Samples += Row.Samples;
  }
  Out.prose("Hot lines" + (Names.empty() ? "" : " of " + llvm::join(Names, ", ")) + ": " +
                Out.cpu(CpuNs).Text + ", " + Printer::hotShare(CpuNs, AllCpuNs).Text +
                " of the CPU time, from " + counted(Samples, "sample"),
            Tone::Strong);
}

void explainGaps(Printer &Out, const SourceLines &Source) {
  constexpr size_t FewGaps = 3;
  size_t Shown = std::min(Source.Gaps.size(), Out.rowLimit(FewGaps));
  for (const std::string &Gap : llvm::ArrayRef(Source.Gaps).take_front(Shown))
    Out.explain("No source text: " + Gap + ".");
  if (Shown < Source.Gaps.size())
    Out.explain("No source text for " + counted(Source.Gaps.size() - Shown, "more file") +
                " (--top all).");
}

void writeInlined(Printer &Out, const analysis::InlinedTree &Tree, uint64_t AllCpuNs,
                  const SourceLines &Source) {
  constexpr size_t DeepestBranch = 10;
  const std::vector<analysis::TreeRow> &Nodes = Tree.Functions.Rows;
  std::vector<std::string> Branches = drawBranches(Nodes, DeepestBranch);
  std::vector<std::vector<Cell>> Rows;
  for (size_t At = 0; At < Nodes.size(); ++At) {
    const model::CpuFigures &Cpu = Nodes[At].Node.Own.Cpu;
    Cell Name = nameOf(Out, Nodes[At].Node.Fn);
    Name.Text = std::move(Branches[At]);
    Rows.push_back({Printer::hotShare(Cpu.TotalNs, AllCpuNs), Out.cpu(Cpu.TotalNs), Out.cpu(Cpu.Ns),
                    std::move(Name),
                    Printer::place(Tree.CalledAt[At].File, Tree.CalledAt[At].Line)});
  }
  Out.blankLine();
  Out.prose("Inlined functions", Tone::Strong);
  writeWithSource(
      Out, {{"cpu%"}, {"cpu"}, {"own"}, {"function", Column::Names}, {"inlined at", Column::Words}},
      std::move(Rows), Tree.CalledAt, Source);
  Out.sayOmitted(Tree.Functions.Omitted, "function");
}

void putLine(FieldWriter &Out, const LineRow &Row, const SourceLines &Source) {
  const Report &Subject = Out.Subject;
  Out.put({{"symbol", Subject.symbol(Row.Owner)},
           {"function", Subject.fullName(Row.Line.Fn)},
           {"file", Subject.Names.ration(Row.Line.File)},
           {"line", Row.Line.Line},
           {"cpu_ns", Row.CpuNs},
           {"samples", Row.Samples},
           {"source", Source.textOf(Row.Line)}});
}

std::vector<LineRow> selectLines(const Report &Subject, analysis::Threads Scope) {
  auto All = analysis::sumLines(Subject.Whole, Scope, Wanted(Subject), /*ByOwner=*/true);
  return Subject.Options.Rows.keepTop(std::move(All)).Rows;
}

} // namespace

void writeLines(Printer &Out, analysis::Threads Scope) {
  const Report &Subject = Out.subject();
  uint64_t AllCpuNs = analysis::timesOf(Scope).CpuNs;
  Wanted Keeps(Subject);
  std::vector<LineRow> All = analysis::sumLines(Subject.Whole, Scope, Keeps, /*ByOwner=*/false);
  writeTitle(Out, All, AllCpuNs);
  // Many functions get a trace of the time that no sample saw.
  constexpr uint64_t PartsPerTrace = 200;
  llvm::erase_if(All, [&](const LineRow &Row) {
    return !Out.showsAll() && Row.Samples == 0 && Row.CpuNs < AllCpuNs / PartsPerTrace;
  });
  analysis::Shown<LineRow> Hot = Subject.Options.Rows.keepTop(std::move(All));
  analysis::InlinedTree Tree =
      analysis::sumInlined(Subject.Whole, Scope, Keeps, Subject.Options.Rows.Top);
  std::vector<SourceLine> Lines = linesOf(Hot.Rows);
  llvm::append_range(Lines, Tree.CalledAt);
  SourceLines Source(Subject.Whole, Lines);

  std::vector<std::vector<Cell>> Rows;
  for (const LineRow &Row : Hot.Rows)
    Rows.push_back({Printer::hotShare(Row.CpuNs, AllCpuNs), Out.cpu(Row.CpuNs),
                    Row.Samples != 0 ? Out.uncertainty(Row.Samples) : Cell(),
                    nameOf(Out, Row.Line.Fn), placeOf(Out, Row)});
  writeWithSource(
      Out, {{"cpu%"}, {"cpu"}, {"+/-"}, {"function", Column::Names}, {"where", Column::Words}},
      std::move(Rows), llvm::ArrayRef(Lines).take_front(Hot.Rows.size()), Source);
  Out.sayOmitted(Hot.Omitted, "line");
  if (!Tree.Functions.Rows.empty())
    writeInlined(Out, Tree, AllCpuNs, Source);
  explainGaps(Out, Source);
}

void writeLinesCsv(CsvWriter &Out, analysis::Threads Scope) {
  std::vector<LineRow> Rows = selectLines(Out.Subject, Scope);
  SourceLines Source(Out.Subject.Whole, linesOf(Rows));
  Out.putRows(Rows, [&](CsvWriter &, const LineRow &Row) { putLine(Out, Row, Source); });
}

void writeLinesJson(JsonWriter &Json, analysis::Threads Scope) {
  const Report &Subject = Json.Subject;
  std::vector<LineRow> Rows = selectLines(Subject, Scope);
  SourceLines Source(Subject.Whole, linesOf(Rows));
  Json.putRows("lines", Rows,
               [&](JsonWriter &, const LineRow &Row) { putLine(Json, Row, Source); });
  Json.putSentences("missing_sources", Source.Gaps);

  analysis::InlinedTree Tree =
      analysis::sumInlined(Subject.Whole, Scope, Wanted(Subject), Subject.Options.Rows.Top);
  Json.putRows("inlined", Tree.Functions.Rows, [&](JsonWriter &, const analysis::TreeRow &Row) {
    const SourceLine &From = Tree.CalledAt[Row.Id];
    Json.put({{"id", Row.Id},
              {"parent", nullUnless(Row.Depth != 0, Row.Node.Parent)},
              {"symbol", Subject.symbol(Row.Node.Fn)},
              {"name", Subject.fullName(Row.Node.Fn)},
              {"file", Subject.Names.ration(From.File)},
              {"line", From.Line},
              {"cpu_ns", Row.Node.Own.Cpu.Ns},
              {"total_cpu_ns", Row.Node.Own.Cpu.TotalNs}});
  });
}

} // namespace tally::reports
