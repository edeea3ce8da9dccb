// Many functions test something and return at once, and make calls only otherwise. The code
// generator then builds a frame only for the part that needs one. An entry probe would undo that,
// unless the part stands apart, and what the probe has found moves to a saved register only there.

#ifndef TALLY_PASS_EARLY_EXITS_H
#define TALLY_PASS_EARLY_EXITS_H

#include "pass/call_sites.h"
#include "pass/control_flow.h"

#include "llvm/IR/Function.h"

namespace tally {

/// The blocks that Entry dominates, which hold all of a function's calls.
struct CallingPart {
  llvm::BasicBlock *Entry = nullptr; // null unless the function can return without it
  llvm::BasicBlock *Exit = nullptr;  // its only way to the rest of the function, if it has any
};

/// Makes the exit, as a block of its own.
CallingPart separateCallingPart(llvm::Function &F, llvm::ArrayRef<CallSite> Sites,
                                ControlFlow &Flow);

} // namespace tally

#endif
