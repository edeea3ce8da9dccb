// What the parts of a text report share: wrapped prose, and the cells for figures and names.

#ifndef TALLY_DRIVER_RENDER_PRINTER_H
#define TALLY_DRIVER_RENDER_PRINTER_H

#include "driver/render/subject.h"
#include "driver/render/table.h"
#include "driver/render/wording.h"
#include "driver/support/text.h"

namespace tally::render {

class Printer {
public:
  Printer(const Report &Subject, llvm::raw_ostream &Out) : Subject(Subject), Out(Out) {}

  const Report &subject() const { return Subject; }
  /// Whether the user asked for every row.
  bool showsAll() const { return Subject.Options.Rows.Top == 0; }
  /// The most rows that a table may have. Few is its own limit, which only --top all lifts.
  size_t rowLimit(size_t Few = SIZE_MAX) const {
    return showsAll() ? SIZE_MAX : std::min(Subject.Options.Rows.Top, Few);
  }
  /// What the marks that were written so far mean.
  std::vector<std::string> legend() const;

  /// Adds a line to the legend, unless it is there.
  void explain(llvm::StringRef Line);

  void blankLine() { Out << '\n'; }
  /// Escapes and wraps Text. Lines after the first are indented by two more.
  void prose(const llvm::Twine &Text, Tone Style = Tone::Plain, size_t Indent = 0);
  void line(llvm::StringRef Printable, Tone Style) {
    writeInTone(Out, Printable, Style);
    Out << '\n';
  }
  /// Says how many rows were left out, if any. One is what a row is, such as "thread".
  void sayOmitted(size_t Count, llvm::StringRef One, size_t Indent = 0);
  void table(Table &Rows, size_t Omitted = 0, llvm::StringRef One = "row");

  /// A blank line and a table of the first Limit items, unless there are none.
  template <typename Range, typename RowMaker>
  void firstRows(std::vector<Column> Columns, const Range &Items, size_t Limit, llvm::StringRef One,
                 RowMaker MakeRow) {
    if (Items.empty())
      return;
    Table Rows(std::move(Columns));
    size_t Shown = std::min<size_t>(Items.size(), Limit);
    for (size_t Index = 0; Index < Shown; ++Index)
      Rows.add(MakeRow(Items[Index]));
    blankLine();
    table(Rows, Items.size() - Shown, One);
  }

  llvm::StringRef nameOf(model::FunctionId Fn) const;
  /// "main > load > read"
  std::string path(llvm::ArrayRef<model::FunctionId> Frames, bool IsCut = false) const {
    return pathText(Frames, IsCut, [&](model::FunctionId Fn) { return nameOf(Fn); });
  }
  Cell name(model::FunctionId Fn);
  static Cell place(llvm::StringRef File, uint32_t Line);
  Cell placeOf(model::FunctionId Fn) const;

  // An estimate is marked, and has a digit less.
  Cell time(double Ns, bool IsEstimated);
  Cell self(const model::Figures &Sum);
  Cell total(const model::Figures &Sum);
  Cell cpu(uint64_t Ns) { return time(static_cast<double>(Ns), /*IsEstimated=*/true); }
  /// A dash where nobody counted them.
  Cell calls(const model::Figures &Sum);
  Cell perCall(const model::Figures &Sum);
  static Cell selfShare(const model::Figures &Sum, uint64_t WholeNs);
  static Cell totalShare(const model::Figures &Sum, uint64_t WholeNs);
  Cell selfUncertainty(const model::Figures &Sum);
  /// The share of an estimate, in a tone that says how large it is.
  static Cell hotShare(uint64_t Ns, uint64_t WholeNs, bool IsEstimated = true);
  /// The likely error of a time that rests on so many samples.
  Cell uncertainty(uint64_t Samples);

private:
  const Report &Subject;
  llvm::raw_ostream &Out;
  std::vector<std::string> Explanations;
  bool ShowsEstimates = false;
  bool ShowsUncertainty = false;
  bool ShowsUnsampled = false;
  bool ShowsUnprobed = false;
  bool ShowsLookalikes = false;
};

} // namespace tally::render

#endif
