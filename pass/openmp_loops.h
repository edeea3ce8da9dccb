// Says in the code what kind of worksharing construct a loop is, where Flang has not. OpenMP's
// runtime would otherwise print a warning as soon as a tool such as Tally listens for loops.

#ifndef TALLY_PASS_OPENMP_LOOPS_H
#define TALLY_PASS_OPENMP_LOOPS_H

namespace llvm {
class Module;
} // namespace llvm

namespace tally {

void markOpenMpLoops(llvm::Module &M);

} // namespace tally

#endif
