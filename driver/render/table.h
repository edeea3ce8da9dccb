// A table of text that fits a given width: it drops the least useful columns, then elides names.

#ifndef TALLY_DRIVER_RENDER_TABLE_H
#define TALLY_DRIVER_RENDER_TABLE_H

#include "driver/render/lookalikes.h"

#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace tally::render {

enum class Tone : uint8_t { Plain, Strong, Faint, Hot, Warm, Good, Native };

/// Plain, unless Out has colours enabled.
void writeInTone(llvm::raw_ostream &Out, llvm::StringRef Text, Tone Style);

struct Cell {
  Cell(std::string Text = "", Tone Style = Tone::Plain) : Text(std::move(Text)), Style(Style) {}

  std::string Text;       // printable
  llvm::StringRef Name;   // follows Text; the table escapes it, and may elide it
  std::string Tag;        // printable; follows Name
  Identity Of;            // the function that Name stands for, if any
  std::string Difference; // from others that would look the same; the table sets it
  Tone Style;
};

/// A cell of users' text, which must outlast the table.
inline Cell named(llvm::StringRef Name) {
  Cell Result;
  Result.Name = Name;
  return Result;
}

struct Column {
  enum Content : uint8_t { Numbers, Words, Names };
  static constexpr int Needed = 0;
  static constexpr int Hidden = -1;

  const char *Title;
  Content Holds = Numbers;
  int Spare = Needed; // the highest is dropped first
};

/// A column of numbers that is hidden unless IsShown.
inline Column numbersIf(bool IsShown, const char *Title, int Spare = Column::Needed) {
  return {Title, Column::Numbers, IsShown ? Spare : Column::Hidden};
}

class Table {
public:
  explicit Table(std::vector<Column> Columns);

  /// A cell for each column, hidden ones too.
  void add(std::vector<Cell> Row) { Rows.push_back(std::move(Row)); }
  /// With WholeNames, a long name makes its line overflow.
  void write(llvm::raw_ostream &Out, size_t Width, bool WholeNames);
  /// Whether write() had to tell names apart.
  bool hasLookalikes() const { return HasLookalikes; }

private:
  /// Zero for a column that is left out.
  std::vector<size_t> fitColumns(size_t Width) const;
  /// Marks the functions that would look the same in a column that is so wide.
  void tellApart(size_t At, size_t Width);

  std::vector<Column> Columns;
  std::vector<std::vector<Cell>> Rows; // the titles are first
  bool HasLookalikes = false;
};

} // namespace tally::render

#endif
