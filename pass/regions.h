// What <tally/tally.h> asks of the pass: regions, which move a function to another node, and
// groups.

#ifndef TALLY_PASS_REGIONS_H
#define TALLY_PASS_REGIONS_H

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tally {

/// Turns each TALLY_GROUP annotation into an attribute of its function.
void noteGroups(llvm::Module &M);

/// Has a function tell the runtime if it returns with a region open, which its caller would not
/// notice once it is hot. It comes before the probes. Returns false if no region can outlast F.
bool markReturnsInRegions(llvm::Function &F);

} // namespace tally

#endif
