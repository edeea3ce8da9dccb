// Calls that the code generator may turn into jumps. A probe after one would make a loop of them
// overflow the stack, so none is put there.

#ifndef TALLY_PASS_TAIL_CALLS_H
#define TALLY_PASS_TAIL_CALLS_H

namespace llvm {
class CallInst;
class Instruction;
class Value;
} // namespace llvm

namespace tally {

bool isTailCall(const llvm::Instruction &I);

/// Gives a tail call a return of its own, in its own block, and returns it.
llvm::Instruction &separateReturn(llvm::CallInst &Call);

/// Where Condition holds, makes an ordinary call in place of one that separateReturn() has seen
/// to. Returns the new way's return.
llvm::Instruction &addOrdinaryCall(llvm::CallInst &Call, llvm::Value &Condition);

} // namespace tally

#endif
