// Finds the functions whose frames must stay small, since a stack may hold very many of them.

#ifndef TALLY_PASS_RECURSION_H
#define TALLY_PASS_RECURSION_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/PassManager.h"

namespace tally {

/// The functions that may call themselves: through pointers and other modules too, but not through
/// the standard libraries.
llvm::SmallPtrSet<const llvm::Function *, 16>
findRecursiveFunctions(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses);

} // namespace tally

#endif
