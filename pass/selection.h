// Decides which functions get probes.

#ifndef TALLY_PASS_SELECTION_H
#define TALLY_PASS_SELECTION_H

#include "llvm/ADT/SetVector.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tally {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// Turns what the wrappers had Clang say about no_instrument_function into attribute::Unwanted.
void noteUnwantedFunctions(llvm::Module &M);

/// In the linker, only functions whose probes were put off until then are taken.
FunctionSet selectFunctions(llvm::Module &M, bool InLinker);

/// Whether anything but a call site in one of Probed can enter F.
bool mayBeCalledBack(const llvm::Function &F, const FunctionSet &Probed);

} // namespace tally

#endif
