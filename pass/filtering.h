// Applies the user's filters. It happens in the compiler even under link-time optimisation, since
// the linker takes no options for a plugin: the decisions reach it as attributes.

#ifndef TALLY_PASS_FILTERING_H
#define TALLY_PASS_FILTERING_H

#include "pass/shared/filter/filter.h"

#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace tally {

/// Puts attribute::Unwanted on what the filters leave out. A bad filter fails the compilation.
/// Returns the filters, whose rules know whether they matched.
std::vector<filter::Filter> noteFilteredFunctions(llvm::Module &M);

} // namespace tally

#endif
