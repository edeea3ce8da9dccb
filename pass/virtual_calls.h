// Tells C++ virtual calls from other calls through pointers, while they still have the shape that
// Clang gave them.

#ifndef TALLY_PASS_VIRTUAL_CALLS_H
#define TALLY_PASS_VIRTUAL_CALLS_H

namespace llvm {
class Function;
} // namespace llvm

namespace tally {

/// Puts attribute::Virtual on them, which survives optimisation.
void markVirtualCalls(llvm::Function &F);

} // namespace tally

#endif
