// See source_calls.h. A pin is an empty piece of assembly, whose effects the optimiser cannot know.

#include "pass/source_calls.h"

#include "pass/llvm_versions.h"
#include "pass/selection.h"
#include "pass/shared/attributes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

CallInst &pinBefore(Instruction &Next) {
  IRBuilder<> Builder(&Next);
  CallInst *Pin = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), false), "", "", true));
  Pin->setDoesNotThrow();
  Pin->addFnAttr(Attribute::get(Next.getContext(), attribute::Pin));
  return *Pin;
}

/// Whether I may compile or work only in the frame, or with the constants, of a caller.
bool leansOnCaller(const Instruction &I) {
  if (const auto *Room = dyn_cast<AllocaInst>(&I))
    return Room->isArrayAllocation();
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  static constexpr Intrinsic::ID Questions[] = {Intrinsic::is_constant, Intrinsic::objectsize,
                                                Intrinsic::returnaddress, Intrinsic::frameaddress};
  return Call->isInlineAsm() || Call->hasFnAttr("dontcall-error") ||
         Call->hasFnAttr(Attribute::ReturnsTwice) ||
         is_contained(Questions, Call->getIntrinsicID());
}

/// The always_inline functions for which that may be more than a wish for speed. Those that stand
/// for one instruction have no place in the source.
FunctionSet findInlinedOfNeed(Module &M) {
  FunctionSet Found;
  for (Function &F : M)
    if (F.hasFnAttribute(Attribute::AlwaysInline) &&
        (!F.getSubprogram() || any_of(instructions(F), leansOnCaller)))
      Found.insert(&F);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (User *Mention : Found[Next]->users())
      if (auto *Call = dyn_cast<CallBase>(Mention);
          Call && Found[Next]->getSubprogram() &&
          Call->getFunction()->hasFnAttribute(Attribute::AlwaysInline))
        Found.insert(Call->getFunction());
  return Found;
}

/// A pin after a recursive call stops it from becoming a loop, and leaves it a tail call.
void pinRecursion(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || (Call->getCalledFunction() != &F && !Call->isIndirectCall()))
      continue;
    if (!Call->isMustTailCall())
      pinBefore(*Call->getNextNode());
    else if (!Call->isIndirectCall())
      F.addFnAttr("disable-tail-calls", "true");
  }
}

void pin(Function &F) {
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline);
  dropStaleAttributes(F);
  auto First = find_if(F.getEntryBlock(), [](Instruction &I) { return !isa<AllocaInst>(I); });
  // Copies of a function for certain arguments would be counted under other names.
  pinBefore(*First).setCannotDuplicate();
  pinRecursion(F);
}

} // namespace

void pinSourceCalls(Module &M) {
  FunctionSet Pinned;
  FunctionSet Inlined = findInlinedOfNeed(M);
  for (Function &F : M)
    if (!F.isDeclarationForLinker() && !F.hasFnAttribute(attribute::Unwanted) &&
        !F.hasFnAttribute(Attribute::Naked) && !Inlined.contains(&F))
      Pinned.insert(&F);
  for (Function *F : Pinned)
    pin(*F);
  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      // A function that another file defines may be counted there.
      if (!Callee || Callee->isIntrinsic() || !(Pinned.contains(Callee) || Callee->isDeclaration()))
        continue;
      dropStaleAttributes(*Callee);
      dropStaleAttributes(*Call);
      Call->removeFnAttr(Attribute::AlwaysInline);
    }
  }
}

void removePins(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->isInlineAsm() && Call->hasFnAttr(attribute::Pin))
      Call->eraseFromParent();
}

} // namespace tally
