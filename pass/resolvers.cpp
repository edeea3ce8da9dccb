// See resolvers.h.

#include "pass/resolvers.h"

#include "rt/format/probes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

constexpr const char *Guarded = "tally-guarded";

/// The resolvers that the compiler writes for target_clones call only its own library.
bool mayReachProbes(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm())
    return false;
  StringRef Name = Call->getCalledOperand()->getName();
  return Name != "__cpu_indicator_init" && !Name.contains("__init_cpu_features");
}

void guard(Function &Resolver) {
  Resolver.addFnAttr(Guarded);
  IRBuilder<> Builder(&*Resolver.getEntryBlock().getFirstInsertionPt());
  Value *Frame =
      Builder.CreateAlloca(Builder.getInt64Ty(), Builder.getInt32(layout::ResolverFrameWords));
  auto Tell = [&](StringRef Symbol) {
    FunctionCallee Hook =
        Resolver.getParent()->getOrInsertFunction(Symbol, Builder.getVoidTy(), Frame->getType());
    // The loader may not have come to the PLT yet.
    cast<Function>(Hook.getCallee())->addFnAttr(Attribute::NonLazyBind);
    Builder.CreateCall(Hook, Frame);
  };
  Tell(TALLY_ABI_NAME(enter_resolver));
  for (BasicBlock &Block : Resolver) {
    if (!isa<ReturnInst>(Block.getTerminator()))
      continue;
    if (CallInst *Last = Block.getTerminatingMustTailCall())
      Last->setTailCallKind(CallInst::TCK_None);
    Builder.SetInsertPoint(Block.getTerminator());
    Tell(TALLY_ABI_NAME(leave_resolver));
  }
}

} // namespace

void guardResolvers(Module &M) {
  for (GlobalIFunc &Indirect : M.ifuncs())
    if (Function *Resolver = Indirect.getResolverFunction();
        Resolver && !Resolver->hasFnAttribute(Guarded) &&
        any_of(instructions(*Resolver), mayReachProbes))
      guard(*Resolver);
}

} // namespace tally
