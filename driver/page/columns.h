// Writes rows as JSON with an array for each column, which profile.js reads.

#ifndef TALLY_DRIVER_PAGE_COLUMNS_H
#define TALLY_DRIVER_PAGE_COLUMNS_H

#include "driver/render/figures.h"

namespace tally::page {

using render::FieldWriter;
using render::JsonWriter;

/// Collects the fields of rows by column. Every row must list the same fields.
class Columns : public FieldWriter {
public:
  using FieldWriter::FieldWriter;

  void startRow() { At = 0; }
  /// For a field that is an array.
  void putJson(llvm::StringRef Key, const llvm::json::Value &Value);
  /// The figures of one of the page's places. Its scripts take a time of 0 for an unknown one.
  void putFigures(const model::Figures &Sum, analysis::Places Where = analysis::OnPage);
  void writeTo(JsonWriter &Json, llvm::StringRef Key, bool HasRows) const;

private:
  void write(const render::Field &One) override;

  std::vector<std::pair<std::string, std::string>> Texts; // each key, and its values so far
  size_t At = 0;
};

/// PutRow takes a Columns and a row.
template <typename Row, typename Lister>
void putColumns(JsonWriter &Json, llvm::StringRef Key, const std::vector<Row> &Rows,
                Lister PutRow) {
  Columns Out(Json.Subject);
  if (Rows.empty())
    PutRow(Out, Row());
  for (const Row &One : Rows) {
    Out.startRow();
    PutRow(Out, One);
  }
  Out.writeTo(Json, Key, !Rows.empty());
}

} // namespace tally::page

#endif
