// What <tally/tally.h> asks of the pass: regions, which move a function to another node, and
// groups.

#ifndef TALLY_PASS_REGIONS_H
#define TALLY_PASS_REGIONS_H

namespace llvm {
class Module;
} // namespace llvm

namespace tally {

/// Turns each TALLY_GROUP annotation into an attribute of its function.
void noteGroups(llvm::Module &M);

} // namespace tally

#endif
