// Puts probes into a module's functions.

#ifndef TALLY_PASS_PROBE_PASS_H
#define TALLY_PASS_PROBE_PASS_H

#include "llvm/IR/PassManager.h"

namespace tally {

/// In the linker, only functions whose probes were put off until then get them.
/// Returns the functions that were changed.
llvm::SmallVector<llvm::Function *, 0> probeModule(llvm::Module &M,
                                                   llvm::FunctionAnalysisManager &Analyses,
                                                   bool InLinker, bool IsOptimised);

} // namespace tally

#endif
