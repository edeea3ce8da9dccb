// Matches the lambdas of two builds. Their symbols hold numbers, which pass to other lambdas when
// one is added or removed, and their lines move with any edit above them. The same holds for the
// functions that compilers make of OpenMP's constructs and of globals' initialisers.

#ifndef TALLY_DRIVER_ANALYSIS_LAMBDA_MATCHING_H
#define TALLY_DRIVER_ANALYSIS_LAMBDA_MATCHING_H

#include "driver/analysis/matching.h"

#include "llvm/ADT/DenseSet.h"

#include <array>

namespace tally::analysis {

/// Adds to NewOf the lambdas, and the templates that are instantiated with them. Returns the old
/// and the new functions that it has settled, with or without a match.
std::array<llvm::DenseSet<model::FunctionId>, 2>
matchLambdas(const FunctionsOf &Old, const FunctionsOf &New,
             llvm::DenseMap<model::FunctionId, model::FunctionId> &NewOf);

} // namespace tally::analysis

#endif
