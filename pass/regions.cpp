// See regions.h, and rt/calls/regions/regions.h for the other side.

#include "pass/regions.h"

#include "pass/llvm_versions.h"
#include "pass/probe_code.h"
#include "pass/shared/attributes.h"
#include "pass/tail_calls.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tally {
namespace {

constexpr StringLiteral ReturnInRegion = "__tally_return_in_region";

bool callsApi(const Instruction &I, ArrayRef<StringLiteral> Names) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getSection() == attribute::ApiSection && !Call->isMustTailCall() &&
         is_contained(Names, Callee->getName());
}

bool beginsWithoutScope(const Instruction &I) {
  return callsApi(I, {"tally_begin_", "__tally_fortran_begin"});
}

bool beginsOrEndsRegion(const Instruction &I) {
  return beginsWithoutScope(I) || callsApi(I, {"tally_begin_scope_", "tally_end_",
                                               "tally_end_scope_", "__tally_fortran_end"});
}

} // namespace

void noteGroups(Module &M) {
  GlobalVariable *Annotations = M.getNamedGlobal("llvm.global.annotations");
  if (!Annotations || !Annotations->hasInitializer())
    return;
  for (Value *Entry : Annotations->getInitializer()->operands()) {
    auto *Fields = cast<Constant>(Entry);
    auto *F = dyn_cast<Function>(Fields->getOperand(0)->stripPointerCasts());
    StringRef Text;
    if (!F || !getConstantStringInfo(Fields->getOperand(1), Text) ||
        !Text.consume_front("tally.groups="))
      continue;
    StringRef Earlier = F->getFnAttribute(attribute::Groups).getValueAsString();
    F->addFnAttr(attribute::Groups, Earlier.empty() ? Text.str() : (Earlier + "," + Text).str());
  }
}

bool markReturnsInRegions(Function &F) {
  if (none_of(instructions(F), beginsWithoutScope))
    return false;
  auto LeavesForGood = [](const Instruction &I) { return isTailCall(I) && !beginsOrEndsRegion(I); };
  SmallVector<Instruction *> WaysOut;
  for (BasicBlock &Block : F)
    if (auto Call = find_if(Block, LeavesForGood); Call != Block.end()) {
      separateReturn(cast<CallInst>(*Call));
      WaysOut.push_back(&*Call);
    } else if (isa<ReturnInst>(Block.getTerminator())) {
      WaysOut.push_back(Block.getTerminator());
    }
  FunctionCallee Tell =
      F.getParent()->getOrInsertFunction(ReturnInRegion, Type::getVoidTy(F.getContext()));
  cast<Function>(Tell.getCallee())->setSection(attribute::ApiSection);
  for (Instruction *Next : WaysOut)
    IRBuilder<>(Next).CreateCall(Tell)->setDoesNotThrow();
  EliminateUnreachableBlocks(F);
  return true;
}

void ProbeCode::followRegions() {
  SmallVector<Instruction *> Calls;
  SmallVector<Instruction *> Returns;
  for (Instruction &I : instructions(F))
    if (beginsOrEndsRegion(I))
      Calls.push_back(&I);
    else if (callsApi(I, ReturnInRegion))
      Returns.push_back(&I);
  for (Instruction *Call : Calls)
    storePosition(*Call, Slots);
  for (Instruction *Call : Calls) {
    AllocaInst *Variable = nodeVariable();
    Value *Moved = loadPosition(*Call->getNextNode());
    Builder.CreateStore(Moved, Variable);
  }
  // Earlier uses of Slots have become loads of the variable, so it now means the node at entry.
  for (Instruction *Call : Returns) {
    Builder.SetInsertPoint(Call);
    Value *Present = Builder.CreateLoad(Word, nodeVariable());
    Instruction &End = seldom(Builder.CreateICmpNE(Present, Slots), *Call);
    Call->moveBefore(*End.getParent(), End.getIterator());
    storePosition(*Call, Present);
  }
}

} // namespace tally
