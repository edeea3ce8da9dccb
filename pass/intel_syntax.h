// Lets the probes, which are in AT&T syntax, stand in a file of Intel syntax.

#ifndef TALLY_PASS_INTEL_SYNTAX_H
#define TALLY_PASS_INTEL_SYNTAX_H

#include "llvm/IR/Module.h"

namespace tally {

/// LLVM copies inline assembly unchanged into the text for an external assembler. If that text is
/// in Intel syntax, this has each probe switch the assembler to its own syntax and back.
void fitProbesIntoIntelText(llvm::Module &M);

} // namespace tally

#endif
