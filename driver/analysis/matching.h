// Finds the same function in two profiles, which may be of different builds.

#ifndef TALLY_DRIVER_ANALYSIS_MATCHING_H
#define TALLY_DRIVER_ANALYSIS_MATCHING_H

#include "driver/model/profile.h"

namespace tally::analysis {

struct FunctionsOf {
  const model::Catalog &Code;
  std::vector<model::FunctionId> Ids;
};

/// The new function of each old one that has any. A build in another folder, moved lines and the
/// numbers that the compiler adds to symbols make no difference.
llvm::DenseMap<model::FunctionId, model::FunctionId> matchFunctions(const FunctionsOf &Old,
                                                                    const FunctionsOf &New);

} // namespace tally::analysis

#endif
