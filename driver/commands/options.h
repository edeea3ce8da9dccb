// The options of `tally report` and `tally run`: one table, and what each does with its value.

#ifndef TALLY_DRIVER_COMMANDS_OPTIONS_H
#define TALLY_DRIVER_COMMANDS_OPTIONS_H

#include "driver/views/report.h"

namespace tally::commands {

struct Option {
  const char *Name;
  const char *ValueName; // null for a flag
  const char *Help;
  llvm::Error (*Apply)(llvm::StringRef Value, views::ReportOptions &Into);
};

llvm::ArrayRef<Option> reportOptions();

/// Options, each with its value as it was typed.
using GivenOptions = std::vector<std::pair<const Option *, std::string>>;

llvm::Expected<views::ReportOptions> applyOptions(const GivenOptions &Given);

} // namespace tally::commands

#endif
