// Probes reach their descriptors, and descriptors their names, by offsets of 32 bits. Under
// -mcmodel=medium and large, the linker may put gigabytes of the program's data between them.

#ifndef TALLY_PASS_CODE_MODELS_H
#define TALLY_PASS_CODE_MODELS_H

namespace llvm {
class Module;
} // namespace llvm

namespace tally {

/// Comes after the probes. Puts probed code and Tally's data in the sections that stay together.
void keepProbesNearTheirData(llvm::Module &M);

} // namespace tally

#endif
