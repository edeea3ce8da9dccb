// Users' text as a field of a CSV table.

#ifndef TALLY_DRIVER_RENDER_CSV_FIELD_H
#define TALLY_DRIVER_RENDER_CSV_FIELD_H

#include "driver/support/text.h"

namespace tally::render {

inline llvm::raw_ostream &writeCsvField(llvm::raw_ostream &Out, llvm::StringRef Value) {
  std::string Text = printable(Value);
  // A spreadsheet would run these as a formula.
  if (llvm::StringRef(Text).ltrim().find_first_of("=+-@") == 0)
    Text.insert(0, "'");
  // Some spreadsheets split fields at semicolons.
  llvm::StringRef Quote = Text.find_first_of(",;\"") == std::string::npos ? "" : "\"";
  Out << Quote;
  for (char Character : Text)
    Out << Character << (Character == '"' ? "\"" : "");
  return Out << Quote;
}

} // namespace tally::render

#endif
