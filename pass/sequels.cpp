// See sequels.h.

#include "pass/sequels.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tally {
namespace {

using SitesByInstruction = DenseMap<const Instruction *, const CallSite *>;

/// A division may trap, and so may anything with floating point.
bool isTrivial(const Instruction &I) {
  auto IsWord = [](const Value *One) { return One->getType()->isIntOrPtrTy(); };
  if (isa<BinaryOperator, CastInst, CmpInst>(I))
    return !I.isIntDivRem() && IsWord(&I) && IsWord(I.getOperand(0));
  return isa<ExtractValueInst, GetElementPtrInst, InsertValueInst, SelectInst>(I);
}

bool makesNoCode(const Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return isa<PHINode>(I) || (Intrinsic && Intrinsic->isAssumeLikeIntrinsic());
}

Sequel sequelOf(const CallSite &Site, const SitesByInstruction &Sites) {
  constexpr unsigned MostSteps = 8;
  bool IsOnlyWay = true;
  const Instruction *I = Site.At;
  for (unsigned Steps = 0; Steps < MostSteps; Steps += makesNoCode(*I) ? 0 : 1) {
    if (!I->isTerminator()) {
      I = I->getNextNode();
    } else if (isa<InvokeInst>(I) || (isa<BranchInst>(I) && I->getNumSuccessors() == 1)) {
      IsOnlyWay &= I->getSuccessor(0)->hasNPredecessors(1);
      I = &I->getSuccessor(0)->front();
    } else {
      break;
    }
    if (const CallSite *Next = Sites.lookup(I))
      return IsOnlyWay && Next == &Site + 1 ? Sequel::NextSite : Sequel::AnySite;
    if (!isa<BranchInst>(I) && !isTrivial(*I) && !makesNoCode(*I))
      break;
  }
  return Sequel::Work;
}

} // namespace

SmallVector<Sequel> findSequels(ArrayRef<CallSite> Sites) {
  SitesByInstruction Index;
  for (const CallSite &Site : Sites)
    Index[Site.At] = &Site;
  SmallVector<Sequel> Found;
  for (const CallSite &Site : Sites)
    Found.push_back(sequelOf(Site, Index));
  return Found;
}

} // namespace tally
