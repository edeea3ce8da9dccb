// What the user has asked of the plugin, through the options in option_table.h.

#ifndef TALLY_PASS_OPTIONS_H
#define TALLY_PASS_OPTIONS_H

#include "pass/shared/filter/filter.h"

#include "llvm/Support/Error.h"

namespace tally {

bool countsBeforeInlining();
bool wantsLightProbes();
bool addsLineTables();
std::vector<std::string> systemFolders();

/// That of the flags, and that of each file. A function must pass all.
llvm::Expected<std::vector<filter::Filter>> loadFilters();

enum class FortranLto : uint8_t { None, ProbesNow, ProbesAtLink };
FortranLto fortranLto();

} // namespace tally

#endif
