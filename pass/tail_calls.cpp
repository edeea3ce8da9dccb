// See tail_calls.h.

#include "pass/tail_calls.h"

#include "pass/llvm_versions.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace tally {
namespace {

/// Whether it may stand between a tail call and the return.
bool onlyPassesResultOn(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->isAssumeLikeIntrinsic();
  return isa<ExtractValueInst, InsertValueInst, BitCastInst, PtrToIntInst, IntToPtrInst, TruncInst,
             FreezeInst>(I);
}

/// The instructions that run from after Call up to a return, if they do nothing but return.
/// Chosen gets the values that the phis on the way take.
SmallVector<const Instruction *> findWayOut(const CallInst &Call, ValueToValueMapTy &Chosen) {
  constexpr unsigned MostJumps = 4;
  SmallVector<const Instruction *> Steps;
  unsigned Jumps = 0;
  for (const Instruction *I = Call.getNextNode();;) {
    if (const auto *Jump = dyn_cast<BranchInst>(I); Jump && Jump->isUnconditional()) {
      if (++Jumps > MostJumps)
        return {};
      for (const PHINode &Phi : Jump->getSuccessor(0)->phis()) {
        Steps.push_back(&Phi);
        Chosen[&Phi] = Phi.getIncomingValueForBlock(Jump->getParent());
      }
      I = &*Jump->getSuccessor(0)->getFirstInsertionPt();
      continue;
    }
    Steps.push_back(I);
    if (isa<ReturnInst>(I))
      return Steps;
    if (!onlyPassesResultOn(*I))
      return {};
    I = I->getNextNode();
  }
}

/// Appends copies of the way out to Block, and returns the last.
Instruction &copyWayOut(ArrayRef<const Instruction *> Steps, ValueToValueMapTy &Copies,
                        BasicBlock &Block) {
  for (const Instruction *I : Steps) {
    if (isa<PHINode>(I)) {
      if (Value *Earlier = Copies.lookup(Copies[I]))
        Copies[I] = Earlier;
      continue;
    }
    Instruction *Copy = IRBuilder<>(&Block).Insert(I->clone());
    RemapInstruction(Copy, Copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    Copies[I] = Copy;
  }
  return Block.back();
}

} // namespace

bool isTailCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || !Call->isTailCall() || Call->isMustTailCall())
    return Call && Call->isMustTailCall();
  if (I.getFunction()->getFnAttribute("disable-tail-calls").getValueAsBool() ||
      Call->canReturnTwice())
    return false;
  ValueToValueMapTy Chosen;
  SmallVector<const Instruction *> Steps = findWayOut(*Call, Chosen);
  if (Steps.empty())
    return false;
  // A function that returns something else has work left after the call.
  const Value *Result = cast<ReturnInst>(Steps.back())->getReturnValue();
  for (const Instruction *Step : reverse(Steps))
    if (Step == Result && isa<PHINode>(Step))
      Result = Chosen[Step];
  return !Result || Result == Call || isa<UndefValue>(Result) || is_contained(Steps, Result) ||
         (Call->arg_size() != 0 && Result == Call->getArgOperand(0) &&
          (isa<MemIntrinsic>(Call) || Call->getReturnedArgOperand() == Result));
}

Instruction &separateReturn(CallInst &Call) {
  BasicBlock &Block = *Call.getParent();
  Instruction *Jump = Block.getTerminator();
  if (isa<ReturnInst>(Jump))
    return *Jump;
  ValueToValueMapTy Copies;
  SmallVector<const Instruction *> Steps = findWayOut(Call, Copies);
  erase_if(Steps, [&](const Instruction *I) { return I->getParent() == &Block; });
  Instruction &Return = copyWayOut(Steps, Copies, Block);
  Jump->getSuccessor(0)->removePredecessor(&Block, /*KeepOneInputPHIs=*/true);
  Jump->eraseFromParent();
  return Return;
}

Instruction &addOrdinaryCall(CallInst &Call, Value &Condition) {
  ValueToValueMapTy Copies;
  SmallVector<const Instruction *> Steps = findWayOut(Call, Copies);
  Steps.insert(Steps.begin(), &Call);
  MDNode *Seldom = unlikely(Call.getContext());
  Instruction *End = SplitBlockAndInsertIfThen(&Condition, &Call, /*Unreachable=*/true, Seldom);
  BasicBlock &Block = *End->getParent();
  End->eraseFromParent();
  Instruction &Return = copyWayOut(Steps, Copies, Block);
  cast<CallInst>(Block.front()).setTailCallKind(CallInst::TCK_NoTail);
  return Return;
}

} // namespace tally
