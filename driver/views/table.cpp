// Measures, fits and writes tables.

#include "driver/views/table.h"

#include "driver/support/text.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::views {
namespace {

using llvm::raw_ostream;

constexpr size_t Gap = 2;
/// Spare columns go before names are cut to less than this.
constexpr size_t ComfortableNames = 44;
constexpr size_t NarrowestName = 12;
/// So that the cost of a row does not grow with its name.
constexpr size_t MaxNameBytes = 1000;

std::string clipped(llvm::StringRef Name) {
  if (Name.size() <= MaxNameBytes)
    return printable(Name);
  return printable(Name.take_front(MaxNameBytes / 2)) + "..." +
         printable(Name.take_back(MaxNameBytes / 2));
}

size_t frameWidthOf(const Cell &One) { return widthOf(One.Text) + widthOf(One.Tag); }

} // namespace

void writeInTone(raw_ostream &Out, llvm::StringRef Text, Tone Style) {
  // Select Graphic Rendition codes; LLVM has none for faint text.
  constexpr const char *Codes[] = {"", "1", "2", "1;31", "33", "32", "36"};
  if (Style == Tone::Plain || Text.empty() || !Out.colors_enabled())
    Out << Text;
  else
    Out << "\033[" << Codes[static_cast<size_t>(Style)] << 'm' << Text << "\033[0m";
}

Table::Table(std::vector<Column> Columns) : Columns(std::move(Columns)), Rows(1) {
  for (const Column &One : this->Columns)
    Rows.front().emplace_back(One.Title, Tone::Strong);
}

std::vector<size_t> Table::fitColumns(size_t Width) const {
  std::vector<size_t> Widths(Columns.size());
  for (const std::vector<Cell> &Row : llvm::drop_begin(Rows))
    for (size_t At = 0; At < Row.size(); ++At)
      Widths[At] = std::max(Widths[At], frameWidthOf(Row[At]) + widthOf(clipped(Row[At].Name)));
  for (size_t At = 0; At < Columns.size(); ++At) {
    bool IsShown = Widths[At] != 0 && Columns[At].Spare != Column::Hidden;
    Widths[At] = IsShown ? std::max(Widths[At], widthOf(Columns[At].Title)) : 0;
  }

  auto FitsWith = [&](size_t NameLimit) {
    size_t Sum = 0;
    for (size_t At = 0; At < Columns.size(); ++At)
      if (Widths[At] != 0)
        Sum +=
            Gap + std::min(Widths[At], Columns[At].Holds == Column::Names ? NameLimit : SIZE_MAX);
    return Sum <= Width + Gap;
  };
  size_t NameColumns = llvm::count_if(Columns, [](const Column &One) {
    return One.Holds == Column::Names && One.Spare == Column::Needed;
  });
  size_t Comfortable = ComfortableNames * 2 / (NameColumns + 1);
  for (int Spare = static_cast<int>(Columns.size()); Spare > Column::Needed; --Spare)
    for (size_t At = 0; At < Columns.size(); ++At)
      if (Columns[At].Spare == Spare && !FitsWith(Comfortable))
        Widths[At] = 0;

  size_t NameLimit = std::clamp(Width, NarrowestName, MaxNameBytes);
  while (NameLimit > NarrowestName && !FitsWith(NameLimit))
    --NameLimit;
  for (size_t At = 0; At < Columns.size(); ++At)
    if (Columns[At].Holds == Column::Names)
      Widths[At] = std::min(Widths[At], NameLimit);
  return Widths;
}

void Table::write(raw_ostream &Out, size_t Width, bool WholeNames) const {
  if (Rows.size() == 1) {
    Out << "(no rows)\n";
    return;
  }
  std::vector<size_t> Widths = fitColumns(Width);
  for (const std::vector<Cell> &Row : Rows) {
    size_t Blanks = 0; // held back, so that no line ends in them
    for (size_t At = 0; At < Row.size(); ++At) {
      if (Widths[At] == 0)
        continue;
      const Cell &One = Row[At];
      size_t Frame = frameWidthOf(One);
      size_t Room = std::max(Widths[At], Frame + NarrowestName / 2) - Frame;
      std::string Name = WholeNames ? printable(One.Name) : elide(clipped(One.Name), Room);
      size_t Used = Frame + widthOf(Name);
      size_t Padding = std::max(Widths[At], Used) - Used;
      bool AlignsRight = Columns[At].Holds == Column::Numbers;
      Blanks += AlignsRight ? Padding : 0;
      if (Used != 0) {
        Out.indent(std::exchange(Blanks, 0));
        writeInTone(Out, One.Text, Name.empty() ? One.Style : Tone::Faint);
        writeInTone(Out, Name, One.Style);
        writeInTone(Out, One.Tag, Tone::Faint);
      }
      Blanks += (AlignsRight ? 0 : Padding) + Gap;
    }
    Out << '\n';
  }
}

} // namespace tally::views
