// Measures, fits and writes tables.

#include "driver/render/table.h"

#include "driver/support/text.h"
#include "rt/format/wording.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::render {
namespace {

using llvm::raw_ostream;

constexpr size_t Gap = 2;
/// Spare columns go before names are cut to less than this.
constexpr size_t ComfortableNames = 48;
/// A spare column of words, such as a place in the source, stays until names are cut to this.
constexpr size_t TolerableNames = 34;
constexpr size_t NarrowestName = 12;
/// So that the cost of a row does not grow with its name.
constexpr size_t MaxNameBytes = 1000;

std::string clipped(llvm::StringRef Name) {
  if (Name.size() <= MaxNameBytes)
    return printable(Name);
  return printable(Name.take_front(MaxNameBytes / 2)) + "..." +
         printable(Name.take_back(MaxNameBytes / 2));
}

size_t frameWidthOf(const Cell &One) {
  return widthOf(One.Text) + widthOf(One.Difference) + widthOf(One.Tag);
}

std::string fittedName(const Cell &One, size_t Width) {
  size_t Frame = frameWidthOf(One);
  return elideName(clipped(One.Name), std::max(Width, Frame + (NarrowestName / 2)) - Frame);
}

/// The Select Graphic Rendition code of each Tone. LLVM has none for faint text.
constexpr const char *ToneCodes[] = {"0", "1", "2", "1;31", "33", "32", "36"};

} // namespace

void writeInTone(raw_ostream &Out, llvm::StringRef Text, Tone Style) {
  if (Style == Tone::Plain || Text.empty() || !Out.colors_enabled())
    Out << Text;
  else
    Out << "\033[" << ToneCodes[static_cast<size_t>(Style)] << 'm' << Text << "\033[0m";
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
  auto IsInTheWay = [&](const Column &One) {
    size_t Names = One.Holds == Column::Words ? TolerableNames : ComfortableNames;
    return !FitsWith(Names * 2 / (NameColumns + 1));
  };
  for (int Spare = static_cast<int>(Columns.size()); Spare > Column::Needed; --Spare)
    for (size_t At = 0; At < Columns.size(); ++At)
      if (Columns[At].Spare == Spare && IsInTheWay(Columns[At]))
        Widths[At] = 0;

  size_t NameLimit = std::clamp(Width, NarrowestName, MaxNameBytes);
  while (NameLimit > NarrowestName && !FitsWith(NameLimit))
    --NameLimit;
  for (size_t At = 0; At < Columns.size(); ++At)
    if (Columns[At].Holds == Column::Names)
      Widths[At] = std::min(Widths[At], NameLimit);
  return Widths;
}

void Table::tellApart(size_t At, size_t Width) {
  // Its tag tells a region from a function of the same name.
  auto LookOf = [&](const Cell &One) {
    bool IsRegion = llvm::StringRef(One.Tag).starts_with(wording::RegionTag);
    return fittedName(One, Width) + One.Difference + (IsRegion ? wording::RegionTag : "");
  };
  // The cells of each function, by what they would show.
  std::map<std::string, std::map<uint32_t, std::vector<Cell *>>> ByLook;
  for (std::vector<Cell> &Row : Rows)
    if (At < Row.size() && !Row[At].Of.FullName.empty())
      ByLook[LookOf(Row[At])][Row[At].Of.Id].push_back(&Row[At]);
  for (const auto &[Look, Functions] : ByLook) {
    if (Functions.size() == 1)
      continue;
    std::vector<Identity> Alike;
    Alike.reserve(Functions.size());
    for (const auto &[Id, Cells] : Functions)
      Alike.push_back(Cells.front()->Of);
    std::vector<std::string> Differences = differencesOf(Alike);
    for (size_t Index = 0; Index < Alike.size(); ++Index)
      for (Cell *One : Functions.at(Alike[Index].Id))
        One->Difference = " {" + Differences[Index] + "}";
    HasLookalikes = true;
  }
}

void Table::write(raw_ostream &Out, size_t Width, bool WholeNames) {
  if (Rows.size() == 1) {
    Out << "(no rows)\n";
    return;
  }
  for (size_t At = 0; At < Columns.size(); ++At)
    tellApart(At, SIZE_MAX);
  std::vector<size_t> Widths = fitColumns(Width);
  // Eliding can make more names alike.
  for (size_t At = 0; At < Columns.size() && !WholeNames; ++At)
    tellApart(At, Widths[At]);
  for (const std::vector<Cell> &Row : Rows) {
    size_t Blanks = 0; // held back, so that no line ends in them
    for (size_t At = 0; At < Row.size(); ++At) {
      if (Widths[At] == 0)
        continue;
      const Cell &One = Row[At];
      std::string Name = WholeNames ? printable(One.Name) : fittedName(One, Widths[At]);
      size_t Used = frameWidthOf(One) + widthOf(Name);
      size_t Padding = std::max(Widths[At], Used) - Used;
      bool AlignsRight = Columns[At].Holds == Column::Numbers;
      Blanks += AlignsRight ? Padding : 0;
      if (Used != 0) {
        Out.indent(std::exchange(Blanks, 0));
        writeInTone(Out, One.Text, Name.empty() ? One.Style : Tone::Faint);
        writeInTone(Out, Name, One.Style);
        writeInTone(Out, One.Difference + One.Tag, Tone::Faint);
      }
      Blanks += (AlignsRight ? 0 : Padding) + Gap;
    }
    Out << '\n';
  }
}

} // namespace tally::render
