// See probe_forms.h.

#include "pass/probe_forms.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tally {
namespace {

/// In a function with more sites, most of those outside loops are seldom reached.
constexpr long FewSites = 6;
// How often the compiler expects a site to be reached, for each entry of its function. It takes
// the cases of a switch to be equally likely, so even a busy site may have a low figure. It then
// pays two calls of a routine, for half the code at all the others. Raising Unlikely to Often would
// save 3% of the code, and cost 3% of the time.
constexpr double Seldom = 1.0 / 512;
constexpr double Unlikely = 0.05;
constexpr double Often = 0.4;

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

/// Beside the work of an allocator, or of printf and its like, a slower probe is hardly noticed.
bool callsSlowRoutine(const CallSite &Site) {
  const auto *Callee = dyn_cast_or_null<Function>(Site.Callee);
  return Callee && Callee->isDeclaration() && (Callee->isVarArg() || Site.Heap != HeapUse::None);
}

/// Seldom as a loop in a handler or a cold function is reached, it may then run for long.
SmallPtrSet<const Loop *, 4> findRareLoops(ArrayRef<CallSite> Sites, ControlFlow &Flow) {
  auto LoopOf = [&](const CallSite &Site) { return Flow.loops().getLoopFor(Site.At->getParent()); };
  SmallPtrSet<const Loop *, 4> Found;
  for (const CallSite &Site : Sites)
    if (Site.IsRare && LoopOf(Site))
      Found.insert(LoopOf(Site));
  for (const CallSite &Site : Sites)
    if (!Site.IsRare && !Site.IsInRareBlock && !Found.empty())
      Found.erase(LoopOf(Site));
  return Found;
}

} // namespace

SmallVector<ProbeForm> chooseForms(Function &F, ArrayRef<CallSite> Sites, ControlFlow &Flow,
                                   bool MayRecurse) {
  bool HasFew = count_if(Sites, [](const CallSite &Site) { return !Site.IsRare; }) <= FewSites;
  auto Cycles = findBlocksInCycles(F);
  auto RareLoops = findRareLoops(Sites, Flow);
  SmallVector<ProbeForm> Forms;
  for (const CallSite &Site : Sites) {
    bool HasTargets = layout::hasTargets(Site.Kind);
    // Recursion is a loop too, around the calls that may continue it.
    bool Repeats = Cycles.contains(Site.At->getParent()) || Site.Callee == &F;
    double Frequency = Flow.frequencyOf(*Site.At->getParent());
    bool IsHot = Repeats || (HasFew && Frequency >= Often);
    bool IsShort = !HasTargets && !IsHot && !F.hasOptNone() &&
                   (callsSlowRoutine(Site) || Frequency < (HasFew ? Seldom : Unlikely));
    // With one copy, a call through a pointer keeps its edge in the frame.
    bool WantsTwo = (IsHot && !F.hasOptSize()) || (MayRecurse && HasTargets);
    // A rare probe would miss the return of a function to itself.
    if (HasTargets && Site.IsInRareBlock && !Repeats && !MayRecurse)
      Forms.push_back(ProbeForm::Rare);
    else if (Site.IsRare)
      Forms.push_back(Repeats && RareLoops.contains(Flow.loops().getLoopFor(Site.At->getParent()))
                          ? ProbeForm::Short
                          : ProbeForm::Rare);
    else if (WantsTwo && !F.hasOptNone() && canBeCopied(*Site.At))
      Forms.push_back(ProbeForm::TwoCopies);
    else
      Forms.push_back(IsShort ? ProbeForm::Short : ProbeForm::OneCopy);
  }
  return Forms;
}

} // namespace tally
