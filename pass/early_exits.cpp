// See early_exits.h.

#include "pass/early_exits.h"

#include "pass/tail_calls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tally {
namespace {

/// Not every call is a site, as those of Tally's own API show.
bool needsFrame(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && (isa<InvokeInst>(Call) || Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp ||
                  (!isa<IntrinsicInst>(Call) && !Call->isInlineAsm()));
}

/// Null if every way through the function may need a frame.
BasicBlock *findEntry(Function &F, ArrayRef<CallSite> Sites, ControlFlow &Flow) {
  SmallVector<BasicBlock *> Calling;
  for (const CallSite &Site : Sites)
    Calling.push_back(Site.At->getParent());
  for (BasicBlock &Block : F)
    if (any_of(Block, needsFrame))
      Calling.push_back(&Block);
  BasicBlock *Found = Flow.lastBlockBefore(Calling);
  return Found && !Found->isEntryBlock() ? Found : nullptr;
}

/// An empty block would be taken out again.
void keep(BasicBlock &Block) {
  IRBuilder<> Builder(Block.getTerminator());
  CallInst *Nothing = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), false), "", "", true));
  Nothing->setDoesNotThrow();
  Nothing->setConvergent();
}

} // namespace

CallingPart separateCallingPart(Function &F, ArrayRef<CallSite> Sites, ControlFlow &Flow) {
  if (Sites.empty() || F.size() == 1 || F.hasOptNone() || F.callsFunctionThatReturnsTwice())
    return {};
  BasicBlock *Entry = findEntry(F, Sites, Flow);
  if (!Entry)
    return {};
  // Nothing may come between a tail call and its return.
  for (const CallSite &Site : Sites)
    if (Site.IsTail) {
      separateReturn(*cast<CallInst>(Site.At));
      Flow.forget();
    }
  const DominatorTree &Dominators = Flow.dominators();
  SmallSetVector<BasicBlock *, 8> Leaving;
  SmallSetVector<BasicBlock *, 2> Rejoined;
  bool ReturnsEarly = false;
  bool ReturnsWithin = false;
  for (BasicBlock &Block : F) {
    if (!Dominators.isReachableFromEntry(&Block))
      continue;
    bool IsWithin = Dominators.dominates(Entry, &Block);
    (IsWithin ? ReturnsWithin : ReturnsEarly) |= isa<ReturnInst>(Block.getTerminator());
    for (BasicBlock *Next : successors(&Block))
      if (IsWithin && !Dominators.dominates(Entry, Next)) {
        Leaving.insert(&Block);
        Rejoined.insert(Next);
      }
  }
  // A frame is taken down in one place.
  if (!ReturnsEarly || Rejoined.size() + (ReturnsWithin ? 1 : 0) > 1 ||
      !all_of(Leaving, [](BasicBlock *Block) {
        return isa<BranchInst, SwitchInst, InvokeInst>(Block->getTerminator());
      }))
    return {};
  if (Rejoined.empty())
    return {Entry};
  BasicBlock *Exit = SplitBlockPredecessors(Rejoined.front(), Leaving.getArrayRef(), "");
  keep(*Exit);
  Flow.forget();
  return {Entry, Exit};
}

} // namespace tally
