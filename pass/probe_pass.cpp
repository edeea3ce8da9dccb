// Decides where in a function each probe goes. See probe_pass.h.

#include "pass/probe_pass.h"

#include "pass/allocator_calls.h"
#include "pass/explanations.h"
#include "pass/library_calls.h"
#include "pass/light_probes.h"
#include "pass/llvm_versions.h"
#include "pass/probe_code.h"
#include "pass/probe_forms.h"
#include "pass/recursion.h"
#include "pass/regions.h"
#include "pass/resolvers.h"
#include "pass/selection.h"
#include "pass/sequels.h"
#include "pass/shared/attributes.h"
#include "pass/source_calls.h"
#include "pass/tail_calls.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tally {
namespace {

bool returnsTwice(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && (Call->hasFnAttr(Attribute::ReturnsTwice) ||
                  Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp);
}

/// A frame keeps its node's slots, and what to leave with if it may be called back. A recursive one
/// keeps nothing else, even where a second word would fit in 16 bytes: probes also change how
/// registers are given out, which now and then takes a word more.
ProbeCode::Offset chooseOffsetUse(const Function &F, ArrayRef<ProbeForm> Forms, bool MayRecurse,
                                  const CallingPart &Part) {
  // Keeping it costs a saved register, and finding it again costs seven or eight bytes each time.
  constexpr long SitesWorthARegister = 2;
  if (MayRecurse)
    return ProbeCode::Offset::NeverKept;
  long Users = count(Forms, ProbeForm::TwoCopies) + count(Forms, ProbeForm::OneCopy);
  return Users >= SitesWorthARegister && !F.hasOptNone() && !Part.Entry ? ProbeCode::Offset::Kept
                                                                        : ProbeCode::Offset::Found;
}

class FunctionProber {
public:
  FunctionProber(Function &F, ArrayRef<CallSite> Sites, const EmittedDescriptor &Described,
                 bool MayRecurse)
      : F(F), Sites(Sites), MayRecurse(MayRecurse), Flow(F),
        Forms(chooseForms(F, Sites, Flow, MayRecurse)), Sequels(findSequels(Sites)),
        Resumptions(findResumptions(F, Sites, Forms)), Part(separateCallingPart(F, Sites, Flow)),
        Code(F, Described, chooseOffsetUse(F, Forms, MayRecurse, Part),
             !Sites.empty() || !Resumptions.empty(), Part) {
    for (auto [Site, Form] : zip(Sites, Forms))
      if (Form == ProbeForm::Rare)
        RareCalls.insert(Site.At);
  }

  void probeCalls() {
    // These come first, as they look ahead for calls that do their work for them.
    for (Instruction *Landing : Resumptions) {
      Instruction &Next = instructionAfter(*Landing);
      // Interpreters call setjmp all the time, and it mostly returns just once.
      if (returnsTwice(*Landing) && !RareCalls.contains(Landing) &&
          Landing->getType()->isIntegerTy())
        Code.resumeIf(Next, Landing);
      else if (!leadsToRareCall(Next))
        Code.resume(Next);
    }
    for (unsigned I = 0; I < Sites.size(); ++I)
      probeCall(I);
  }

  /// Native code that has called the function needs the thread's position back.
  void probeReturns() {
    SmallPtrSet<Instruction *, 4> Handled;
    for (const CallSite &Site : Sites) {
      if (!Site.IsTail)
        continue;
      auto &Call = *cast<CallInst>(Site.At);
      Handled.insert(&separateReturn(Call));
      // Only a jump can pass on variable arguments.
      if (Call.isMustTailCall() && F.isVarArg())
        continue;
      Instruction &Return = addOrdinaryCall(Call, *Code.mustLeave(Call));
      Code.leave(Return);
      Handled.insert(&Return);
    }
    if (!Handled.empty())
      EliminateUnreachableBlocks(F);
    SmallVector<Instruction *> Returns;
    for (BasicBlock &Block : F)
      if (Instruction *Last = Block.getTerminator();
          isa<ReturnInst>(Last) && !Handled.contains(Last) && !Block.getTerminatingMustTailCall())
        Returns.push_back(Last);
    for (Instruction *Return : Returns)
      Code.leaveIfNeeded(*Return);
    Code.spareEarlyExits();
  }

  void finish() {
    Code.followRegions();
    Code.settleFrame();
  }

private:
  static bool returns(const CallSite &Site) {
    const auto *Call = dyn_cast<CallBase>(Site.At);
    return !Site.IsTail && !isa<ResumeInst>(Site.At) && !(Call && Call->doesNotReturn());
  }

  /// What the thread may come back to from anywhere, and the calls with rare probes.
  static SmallVector<Instruction *> findResumptions(Function &F, ArrayRef<CallSite> Sites,
                                                    ArrayRef<ProbeForm> Forms) {
    SmallVector<Instruction *> Found;
    for (Instruction &I : instructions(F))
      if (isa<LandingPadInst>(I) || returnsTwice(I))
        Found.push_back(&I);
    for (auto [Site, Form] : zip(Sites, Forms))
      if (Form == ProbeForm::Rare && returns(Site) && !returnsTwice(*Site.At))
        Found.push_back(Site.At);
    return Found;
  }

  /// Whether nothing to speak of runs from First up to a rare call, whichever way is taken.
  bool leadsToRareCall(const Instruction &First) const {
    constexpr unsigned MostSteps = 64;
    SmallVector<const Instruction *> Pending = {&First};
    for (unsigned Step = 0; Step < MostSteps && !Pending.empty(); ++Step) {
      const Instruction *I = Pending.pop_back_val();
      if (RareCalls.contains(I) || isa<UnreachableInst>(I))
        continue;
      const auto *Intrinsic = dyn_cast<IntrinsicInst>(I);
      if (isa<BranchInst>(I))
        for (const BasicBlock *Next : successors(I))
          Pending.push_back(&*Next->getFirstInsertionPt());
      else if (I->isTerminator() ||
               (isa<CallBase>(I) && !(Intrinsic && Intrinsic->isAssumeLikeIntrinsic())))
        return false;
      else
        Pending.push_back(I->getNextNode());
    }
    return Pending.empty();
  }

  /// Whether one probe does for the end of this site's call and the start of the next one's.
  bool sharesProbeWithNext(unsigned I) const {
    auto IsSimple = [&](unsigned At) {
      return (Forms[At] == ProbeForm::OneCopy || Forms[At] == ProbeForm::Short) &&
             !layout::hasTargets(Sites[At].Kind);
    };
    return Sequels[I] == Sequel::NextSite && IsSimple(I) && IsSimple(I + 1);
  }

  void probeCall(unsigned I) {
    const CallSite &Site = Sites[I];
    unsigned SiteIndex = I + 1;
    Instruction &Call = *Site.At;
    if (isa<CallBase>(Call) && !isa<IntrinsicInst>(Call))
      dropStaleAttributes(cast<CallBase>(Call));
    bool NeedsAfter = returns(Site) && !sharesProbeWithNext(I);
    if (Forms[I] == ProbeForm::Rare)
      return Code.beforeRareCall(Site, SiteIndex);
    if (NeedsAfter && Forms[I] == ProbeForm::TwoCopies)
      return probeInTwoCopies(Site, SiteIndex, Sequels[I]);
    if (layout::hasTargets(Site.Kind)) {
      Value *Edge = Code.beforeCallTo(cast<CallBase>(Call), SiteIndex);
      if (NeedsAfter)
        Code.afterCallThrough(instructionAfter(Call), Edge);
      return;
    }
    bool IsShort = Forms[I] == ProbeForm::Short;
    if (I > 0 && sharesProbeWithNext(I - 1))
      Code.betweenCalls(Call, SiteIndex);
    else if (IsShort)
      Code.beforeSeldomCall(Call, SiteIndex);
    else
      Code.beforeCall(Call, SiteIndex);
    if (!NeedsAfter)
      return;
    if (IsShort)
      Code.afterSeldomCall(instructionAfter(Call), SiteIndex);
    else
      Code.afterCall(instructionAfter(Call), SiteIndex);
  }

  void probeInTwoCopies(const CallSite &Site, unsigned SiteIndex, Sequel Then) {
    auto &Call = *cast<CallBase>(Site.At);
    ProbeCode::Counted Count = Code.count(Site, SiteIndex);
    // LLVM's routine for promoting calls knows how to copy one, but brings its own condition.
    BasicBlock &Head = *Call.getParent();
    CallBase &Timed = versionCallSite(Call, Call.getCalledOperand(), unlikely(F.getContext()));
    auto &Choice = *cast<BranchInst>(Head.getTerminator());
    Value *Unwanted = Choice.getCondition();
    Choice.setCondition(Count.NeedsHooks);
    RecursivelyDeleteTriviallyDeadInstructions(Unwanted);
    Code.beforeUntimedCall(Call, Count.Via);
    if (Then == Sequel::Work)
      Code.afterUntimedCall(instructionAfter(Call));
    Code.beforeTimedCall(Timed, Count.Via);
    // In a recursion the callee, or the one that it jumps to, may have this very node. A resumption
    // would then see no return.
    if (layout::hasTargets(Site.Kind))
      Code.afterTimedCallThrough(instructionAfter(Timed));
    else if (MayRecurse)
      Code.afterSeldomCall(instructionAfter(Timed), SiteIndex);
    else
      Code.resume(instructionAfter(Timed));
  }

  Function &F;
  ArrayRef<CallSite> Sites;
  bool MayRecurse;
  ControlFlow Flow; // only for the members below, since probes change it
  SmallVector<ProbeForm> Forms;
  SmallVector<Sequel> Sequels;
  SmallVector<Instruction *> Resumptions;
  CallingPart Part;
  ProbeCode Code;
  SmallPtrSet<const Instruction *, 16> RareCalls;
};

struct Plan {
  Function *F;
  std::vector<CallSite> Sites;
  bool MayBeCalledBack;
  bool MayLeaveRegionOpen;

  /// Its callers do all the counting, and it has no use for its node.
  bool isSilent() const {
    return !MayBeCalledBack && !MayLeaveRegionOpen && Sites.empty() && !F->hasComdat();
  }
  /// A static light function runs no probe until it makes a call, so its callers must name it.
  bool isDescribedByCallers() const {
    return isSilent() || (isLight(*F) && F->hasLocalLinkage() && !F->hasComdat());
  }
};

} // namespace

SmallVector<Function *, 0> probeModule(Module &M, FunctionAnalysisManager &Analyses, bool InLinker,
                                       bool IsOptimised) {
  FunctionSet Selected = selectFunctions(M, InLinker);
  guardResolvers(M);
  LibraryCalls Library(M);
  std::vector<Plan> Plans;
  for (Function *F : Selected) {
    removePins(*F);
    Library.expandInline(*F, Analyses);
    tellOfAllocations(*F);
    bool MayLeaveRegionOpen = !isLight(*F) && markReturnsInRegions(*F);
    Plans.push_back(
        {F, findCallSites(*F, Library), mayBeCalledBack(*F, Selected), MayLeaveRegionOpen});
    remarkOnProbes(*F, Plans.back().Sites, Selected);
  }

  auto Recursive = findRecursiveFunctions(M, Analyses);
  bool SwitchesStacks = switchesStacks(M);
  Descriptors Described(M);
  for (const Plan &Work : Plans)
    if (Work.isDescribedByCallers())
      Described.emitSilent(*Work.F);
  for (const Plan &Work : Plans) {
    Work.F->addFnAttr(attribute::Probed);
    dropStaleAttributes(*Work.F);
    if (Work.isSilent())
      continue;
    EmittedDescriptor Own = Described.emit(*Work.F, Work.Sites);
    if (isLight(*Work.F)) {
      addLightProbes(*Work.F, Work.Sites, Own, Work.MayBeCalledBack || Work.F->hasComdat(),
                     IsOptimised && !Work.F->hasOptNone(), SwitchesStacks);
      continue;
    }
    FunctionProber Prober(*Work.F, Work.Sites, Own, Recursive.contains(Work.F));
    Prober.probeCalls();
    if (Work.MayBeCalledBack)
      Prober.probeReturns();
    Prober.finish();
  }
  return {Selected.begin(), Selected.end()};
}

} // namespace tally
