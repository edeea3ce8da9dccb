// Makes a module from Flang look as one from Clang does, so that no other part need know of
// Fortran.

#ifndef TALLY_PASS_FORTRAN_H
#define TALLY_PASS_FORTRAN_H

namespace llvm {
class Module;
} // namespace llvm

namespace tally {

/// Leaves any other module alone.
void adaptFortran(llvm::Module &M, bool IsUnoptimised);

} // namespace tally

#endif
