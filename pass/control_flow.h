// What the compiler can tell of a function's blocks: which lie on the way to which, and how often
// each runs.

#ifndef TALLY_PASS_CONTROL_FLOW_H
#define TALLY_PASS_CONTROL_FLOW_H

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

#include <optional>

namespace tally {

/// Each answer is worked out when it is first needed, and kept until forget().
class ControlFlow {
public:
  explicit ControlFlow(llvm::Function &F) : F(F) {}

  llvm::DominatorTree &dominators();
  llvm::LoopInfo &loops();
  /// How often the block is expected to run, for each entry of the function.
  double frequencyOf(const llvm::BasicBlock &Block);
  /// The last block outside loops through which all of Blocks are reached. Null if none of them
  /// can be reached.
  llvm::BasicBlock *lastBlockBefore(llvm::ArrayRef<llvm::BasicBlock *> Blocks);

  /// For when blocks or edges have changed.
  void forget();

private:
  llvm::Function &F;
  std::optional<llvm::DominatorTree> Dominators;
  std::optional<llvm::LoopInfo> Loops;
  std::optional<llvm::BranchProbabilityInfo> Branches;
  std::optional<llvm::BlockFrequencyInfo> Frequencies;
};

} // namespace tally

#endif
