// The options that belong to the wrappers and never reach Clang.

#ifndef TALLY_DRIVER_WRAPPER_OWN_OPTIONS_H
#define TALLY_DRIVER_WRAPPER_OWN_OPTIONS_H

#include "driver/wrapper/arguments.h"
#include "pass/shared/option_table.h"

#include <optional>

namespace tally::wrapper {

inline constexpr const char *OwnOptionPrefix = "--tally-";

struct OwnOptions {
  bool Help = false;
  bool Show = false;
  bool StaticRuntime = false;
  Arguments ForPlugin; ///< As the plugin spells them.
  Arguments FilterFiles;

  /// Takes one option, or says what is wrong with it.
  std::optional<Diagnostic> set(const std::string &Option);
};

/// In the order of the help.
std::vector<option::Row> ownOptionRows();

/// The text that --tally-help prints.
std::string helpText(Language Driver);

} // namespace tally::wrapper

#endif
