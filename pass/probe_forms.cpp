// See probe_forms.h.

#include "pass/probe_forms.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

/// In a function with more sites, most of those outside loops are seldom reached.
constexpr long FewSites = 6;
/// A site is seldom reached if the compiler expects that in under one of this many entries.
constexpr uint64_t EntriesPerSeldomCall = 8;

SmallPtrSet<const BasicBlock *, 32> findBlocksInCycles(const Function &F) {
  SmallPtrSet<const BasicBlock *, 32> Found;
  for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      Found.insert(Component->begin(), Component->end());
  return Found;
}

bool canBeCopied(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !Call->cannotDuplicate() && !Call->isConvergent() &&
         !Call->hasFnAttr(Attribute::ReturnsTwice) &&
         (!isa<IntrinsicInst>(Call) || isa<MemIntrinsic>(Call));
}

SmallPtrSet<const Instruction *, 32> findSeldomSites(Function &F, ArrayRef<CallSite> Sites) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  BranchProbabilityInfo Branches(F, Loops, nullptr, &Dominators);
  BlockFrequencyInfo Frequencies(F, Branches, Loops);
  uint64_t Entries = Frequencies.getBlockFreq(&F.getEntryBlock()).getFrequency();
  SmallPtrSet<const Instruction *, 32> Found;
  for (const CallSite &Site : Sites)
    if (Frequencies.getBlockFreq(Site.At->getParent()).getFrequency() <
        Entries / EntriesPerSeldomCall)
      Found.insert(Site.At);
  return Found;
}

} // namespace

SmallVector<ProbeForm> chooseForms(Function &F, ArrayRef<CallSite> Sites, bool MayRecurse) {
  bool HasFew = count_if(Sites, [](const CallSite &Site) { return !Site.IsRare; }) <= FewSites;
  SmallPtrSet<const BasicBlock *, 32> Cycles;
  SmallPtrSet<const Instruction *, 32> Seldom;
  if (!HasFew && !F.hasOptNone()) {
    Cycles = findBlocksInCycles(F);
    Seldom = findSeldomSites(F, Sites);
  }
  SmallVector<ProbeForm> Forms;
  for (const CallSite &Site : Sites) {
    bool HasTargets = layout::hasTargets(Site.Kind);
    bool IsSeldom = Seldom.contains(Site.At);
    // Recursion is a loop too, around the calls that may continue it.
    bool Repeats = Cycles.contains(Site.At->getParent()) || Site.Callee == &F;
    // With one copy, a call through a pointer keeps its edge in the frame.
    bool NeedsTwo = MayRecurse && HasTargets;
    bool WantsTwo = !F.hasOptSize() && (HasFew || (Repeats && !IsSeldom));
    if (Site.IsRare)
      Forms.push_back(ProbeForm::Rare);
    else if ((NeedsTwo || WantsTwo) && !F.hasOptNone() && canBeCopied(*Site.At))
      Forms.push_back(ProbeForm::TwoCopies);
    else
      Forms.push_back(IsSeldom && !HasTargets ? ProbeForm::Short : ProbeForm::OneCopy);
  }
  return Forms;
}

SmallPtrSet<const Function *, 16> findRecursiveFunctions(Module &M) {
  CallGraph Calls(M);
  // Calls through pointers lead to this node, and so would declarations. A virtual function's table
  // may be in another module.
  CallGraphNode &Pointers = *Calls.getCallsExternalNode();
  for (Function &F : M)
    if (F.isDeclaration())
      Calls.getOrInsertFunction(&F)->removeAllCalledFunctions();
    else if (F.hasAddressTaken() || (F.hasExternalLinkage() && F.hasGlobalUnnamedAddr()))
      Pointers.addCalledFunction(nullptr, Calls[&F]);
  SmallPtrSet<const Function *, 16> Found;
  for (auto Component = scc_begin(&Calls); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      for (const CallGraphNode *Member : *Component)
        Found.insert(Member->getFunction());
  return Found;
}

} // namespace tally
