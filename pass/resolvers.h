// Ifunc resolvers run before the runtime can, and may call probed functions in other files.
// rt/calls/resolvers.cpp is the other side.

#ifndef TALLY_PASS_RESOLVERS_H
#define TALLY_PASS_RESOLVERS_H

namespace llvm {
class Module;
} // namespace llvm

namespace tally {

/// Has each resolver that makes calls tell the runtime when it begins and ends.
void guardResolvers(llvm::Module &M);

} // namespace tally

#endif
