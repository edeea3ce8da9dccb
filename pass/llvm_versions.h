// All that differs, for the plugin, between the versions of LLVM from 14 on.

#ifndef TALLY_PASS_LLVM_VERSIONS_H
#define TALLY_PASS_LLVM_VERSIONS_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"

#if LLVM_VERSION_MAJOR < 16
#include "llvm/ADT/Triple.h"
#else
#include "llvm/TargetParser/Triple.h"
#endif

#if LLVM_VERSION_MAJOR < 18
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#else
#include "llvm/CodeGen/ExpandMemCmp.h"
#endif

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace tally {

/// Whether the code generator can divide 128 bits by a constant without a call.
constexpr bool MultipliesForWideDivision = LLVM_VERSION_MAJOR >= 16;

inline llvm::PointerType *pointerTo(llvm::Type *Pointee, unsigned AddressSpace = 0) {
#if LLVM_VERSION_MAJOR < 17
  return llvm::PointerType::get(Pointee, AddressSpace);
#else
  return llvm::PointerType::get(Pointee->getContext(), AddressSpace);
#endif
}

/// Probes write to memory, and may not be moved, merged or dropped as pure code may.
template <typename FunctionOrCall> void dropStaleAttributes(FunctionOrCall &Target) {
  using llvm::Attribute;
#if LLVM_VERSION_MAJOR < 16
  for (auto Kind :
       {Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly, Attribute::ArgMemOnly,
        Attribute::InaccessibleMemOnly, Attribute::InaccessibleMemOrArgMemOnly})
    Target.removeFnAttr(Kind);
#else
  Target.removeFnAttr(Attribute::Memory);
#endif
  Target.removeFnAttr(Attribute::NoSync);
  Target.removeFnAttr(Attribute::Speculatable);
}

/// The weights of a branch that is seldom taken.
inline llvm::MDNode *unlikely(llvm::LLVMContext &Context) {
#if LLVM_VERSION_MAJOR < 19
  return llvm::MDBuilder(Context).createBranchWeights(1, (1U << 20) - 1);
#else
  return llvm::MDBuilder(Context).createUnlikelyBranchWeights();
#endif
}

/// Makes a debugger's breakpoint on the line of I stop there. Before LLVM 21, the first instruction
/// of a line always does; since then only those do that are marked as key.
inline void beginStatementAt([[maybe_unused]] llvm::Instruction &I) {
#if LLVM_VERSION_MAJOR >= 21
  const llvm::DILocation *At = I.getDebugLoc();
  if (At && At->getScope()->getSubprogram()->getKeyInstructionsEnabled())
    I.setDebugLoc(llvm::DILocation::get(I.getContext(), At->getLine(), At->getColumn(),
                                        At->getScope(), At->getInlinedAt(), At->isImplicitCode(),
                                        I.getContext().incNextDILocationAtomGroup(), 1));
#endif
}

inline void addUnwindTable(llvm::Function &F) {
#if LLVM_VERSION_MAJOR < 15
  F.setHasUWTable();
#else
  F.setUWTableKind(llvm::UWTableKind::Async);
#endif
}

inline void hideFromSanitizers(llvm::Instruction &I) {
  I.setMetadata("nosanitize", llvm::MDNode::get(I.getContext(), {}));
}

inline void hideFromSanitizers(llvm::GlobalVariable &Data) {
#if LLVM_VERSION_MAJOR < 15
  llvm::LLVMContext &Context = Data.getContext();
  auto Flag = [&](bool IsSet) {
    return llvm::ConstantAsMetadata::get(llvm::ConstantInt::getBool(Context, IsSet));
  };
  // The variable, its place, its name, whether it has a constructor, and whether it is excluded.
  llvm::Metadata *Fields[] = {llvm::ConstantAsMetadata::get(&Data), nullptr, nullptr, Flag(false),
                              Flag(true)};
  Data.getParent()
      ->getOrInsertNamedMetadata("llvm.asan.globals")
      ->addOperand(llvm::MDNode::get(Context, Fields));
#else
  llvm::GlobalValue::SanitizerMetadata Untouched;
  Untouched.NoAddress = Untouched.NoHWAddress = true;
  Data.setSanitizerMetadata(Untouched);
#endif
}

inline llvm::PreservedAnalyses
expandMemCmp(llvm::Function &F, llvm::TargetMachine &Machine,
             [[maybe_unused]] llvm::FunctionAnalysisManager &Analyses) {
#if LLVM_VERSION_MAJOR < 18
  llvm::legacy::FunctionPassManager Passes(F.getParent());
  Passes.add(llvm::createTargetTransformInfoWrapperPass(Machine.getTargetIRAnalysis()));
  Passes.add(static_cast<llvm::LLVMTargetMachine &>(Machine).createPassConfig(Passes));
  Passes.add(llvm::createExpandMemCmpPass());
  Passes.doInitialization();
  Passes.run(F);
  Passes.doFinalization();
  return llvm::PreservedAnalyses::none();
#elif LLVM_VERSION_MAJOR < 22
  return llvm::ExpandMemCmpPass(&Machine).run(F, Analyses);
#else
  return llvm::ExpandMemCmpPass(Machine).run(F, Analyses);
#endif
}

#if LLVM_VERSION_MAJOR < 15
/// LLVM 14 keeps this to itself, but does it on the way to promoting a call.
inline llvm::CallBase &versionCallSite(llvm::CallBase &Call, llvm::Value *Callee,
                                       llvm::MDNode *Weights) {
  llvm::Function *StandIn = llvm::Function::Create(
      Call.getFunctionType(), llvm::GlobalValue::ExternalLinkage, "", Call.getModule());
  llvm::CallBase &Copy = llvm::promoteCallWithIfThenElse(Call, StandIn, Weights);
  Copy.setCalledOperand(Callee);
  StandIn->replaceAllUsesWith(llvm::UndefValue::get(StandIn->getType()));
  StandIn->eraseFromParent();
  return Copy;
}
#endif

/// TargetLowering::findOptimalMemOpLowering, for code in F.
template <typename Lowering, typename Types, typename Operation>
bool findStores(const Lowering &Target, const llvm::Function &F, Types &Stores, unsigned Most,
                const Operation &Shape) {
#if LLVM_VERSION_MAJOR >= 21
  return Target.findOptimalMemOpLowering(F.getContext(), Stores, Most, Shape, 0, 0,
                                         F.getAttributes());
#else
  return Target.findOptimalMemOpLowering(Stores, Most, Shape, 0, 0, F.getAttributes());
#endif
}

/// LLVM 14 has no such point, and its linkers load no pass plugins.
template <typename PassBuilder, typename Callback>
void atEndOfFullLto([[maybe_unused]] PassBuilder &Builder,
                    [[maybe_unused]] const Callback &AddPasses) {
#if LLVM_VERSION_MAJOR >= 15
  Builder.registerFullLinkTimeOptimizationLastEPCallback(AddPasses);
#endif
}

/// What to do about probes that went in before the link.
constexpr const char *AdviceOnLto = LLVM_VERSION_MAJOR == 14
                                        ? "build without -flto, or use a Tally built for LLVM 19"
                                        : "compile and link with tally-cc and lld to keep that";

} // namespace tally

#endif
