// Calls of an allocator's own entry points, such as je_malloc. rt/format/allocators.h says why.

#ifndef TALLY_PASS_ALLOCATOR_CALLS_H
#define TALLY_PASS_ALLOCATOR_CALLS_H

namespace llvm {
class Function;
} // namespace llvm

namespace tally {

/// Has each such call tell the runtime of its blocks, if the heap is being accounted for. It comes
/// before the function's call sites are found.
void tellOfAllocations(llvm::Function &F);

} // namespace tally

#endif
