// The lines of OpenMP's constructs in Fortran. Flang's line tables give a parallel region no line,
// and its call the line of whatever came before. But it tells OpenMP's runtime the right one.

#ifndef TALLY_PASS_OPENMP_LINES_H
#define TALLY_PASS_OPENMP_LINES_H

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace tally {

/// The line that a call of OpenMP's runtime passes to it, or 0.
unsigned openMpLineOf(const llvm::Instruction &Call);
/// The line of the parallel region that F was made of, or 0.
unsigned openMpLineOf(const llvm::Function &F);

} // namespace tally

#endif
