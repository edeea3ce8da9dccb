// Puts light probes into a function: a counter for each site, and one for its entries if code that
// counts nothing may call it. They leave the thread's position alone.

#ifndef TALLY_PASS_LIGHT_PROBES_H
#define TALLY_PASS_LIGHT_PROBES_H

#include "pass/descriptors.h"

namespace tally {

/// Notes --tally-light on the module's functions, where the linker will still find it.
void noteLightFunctions(llvm::Module &M);
bool isLight(const llvm::Function &F);
/// Whether a call may return on another thread, as far as the module shows.
bool switchesStacks(const llvm::Module &M);

void addLightProbes(llvm::Function &F, llvm::ArrayRef<CallSite> Sites,
                    const EmittedDescriptor &Described, bool CountsEntries, bool IsOptimised,
                    bool SwitchesStacks);

} // namespace tally

#endif
