// Decides which functions get probes.

#ifndef TALLY_PASS_SELECTION_H
#define TALLY_PASS_SELECTION_H

#include "pass/shared/unprobed_records.h"

#include "llvm/ADT/SetVector.h"

#include <optional>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tally {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// Turns what the wrappers had Clang say about no_instrument_function into attribute::Unwanted.
void noteUnwantedFunctions(llvm::Module &M);

/// These run before thread-local storage exists.
FunctionSet findResolversAndTheirCallees(llvm::Module &M);

/// Why F can never have probes, if that is so.
std::optional<unprobed::Reason> reasonToSkip(llvm::Function &F, const FunctionSet &RunBeforeTls);

/// In the linker, only functions whose probes were put off until then are taken.
FunctionSet selectFunctions(llvm::Module &M, bool InLinker);

/// Whether anything but a call site in one of Probed, with F's form of probe, can enter F.
bool mayBeCalledBack(const llvm::Function &F, const FunctionSet &Probed);

} // namespace tally

#endif
