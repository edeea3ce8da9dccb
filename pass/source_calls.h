// Keeps the calls of the source for --tally-before-inlining, which gives the counts of -O0 from
// optimised code. The probes still go in last, so all else that the plugin does is as usual.

#ifndef TALLY_PASS_SOURCE_CALLS_H
#define TALLY_PASS_SOURCE_CALLS_H

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tally {

/// Stops the optimiser from inlining, merging, hoisting or dropping calls of the wanted functions.
void pinSourceCalls(llvm::Module &M);

/// Takes out what did so, once the optimiser is through.
void removePins(llvm::Function &F);

} // namespace tally

#endif
