// See call_sites.h.

#include "pass/call_sites.h"

#include "pass/library_calls.h"
#include "pass/shared/attributes.h"
#include "pass/tail_calls.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tally {
namespace {

using BlockSet = SmallPtrSet<const BasicBlock *, 32>;

/// Leaves out the blocks that only an exception reaches, and those that lead straight to a throw,
/// an abort or the like.
BlockSet findOrdinaryBlocks(const Function &F) {
  BlockSet Ordinary;
  if (F.hasFnAttribute(Attribute::Cold))
    return Ordinary;
  BlockSet Doomed;
  for (const BasicBlock *Block : post_order(&F)) {
    auto IsDoomed = [&](const BasicBlock *Next) {
      return Next->isEHPad() || Doomed.contains(Next);
    };
    if (!isa<ReturnInst>(Block->getTerminator()) && all_of(successors(Block), IsDoomed))
      Doomed.insert(Block);
  }
  SmallVector<const BasicBlock *> Pending = {&F.getEntryBlock()};
  while (!Pending.empty()) {
    const BasicBlock *Block = Pending.pop_back_val();
    if (!Block->isEHPad() && !Doomed.contains(Block) && Ordinary.insert(Block).second)
      append_range(Pending, successors(Block));
  }
  return Ordinary;
}

/// Tally's API, and what sanitizers and coverage tools add, are none of the program's calls.
bool belongsToTool(const GlobalValue &Callee) {
  static constexpr StringLiteral Prefixes[] = {
      "__asan_",          "__msan_",         "__tsan_",    "__ubsan_handle_",
      "__sanitizer_cov_", "__llvm_profile_", "llvm_gcda_", "llvm_gcov_"};
  auto Begins = [&](StringRef Prefix) { return Callee.getName().starts_with(Prefix); };
  return Callee.isDeclaration() &&
         (Callee.getSection() == attribute::ApiSection || any_of(Prefixes, Begins));
}

/// The optimiser turns a coroutine's symmetric transfer into such a call.
bool transfersControl(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->isMustTailCall() && I.getFunction()->getName().contains(".resume");
}

HeapUse heapUseOf(StringRef Symbol) {
  static constexpr StringLiteral Allocators[] = {
      "malloc",   "calloc", "realloc", "reallocarray",   "aligned_alloc",
      "memalign", "strdup", "strndup", "posix_memalign", "valloc"};
  if (is_contained(Allocators, Symbol) || isOperatorNew(Symbol))
    return HeapUse::Allocates;
  return Symbol == "free" || isOperatorDelete(Symbol) ? HeapUse::Releases : HeapUse::None;
}

std::optional<CallSite> describe(Instruction &I, LibraryCalls &Library) {
  CallSite Site;
  Site.At = &I;
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call) || Call->getIntrinsicID() != Intrinsic::not_intrinsic) {
    std::optional<HiddenCall> Hidden = Library.callBehind(I);
    if (!Hidden)
      return std::nullopt;
    Site.Kind = layout::SiteKind::Language;
    Site.Symbol = Hidden->Symbol;
    Site.Lanes = Hidden->Lanes;
    return Site;
  }
  Site.Callee = dyn_cast<GlobalValue>(Call->getCalledOperand()->stripPointerCasts());
  if (Call->isInlineAsm() || becomesInstruction(*Call) ||
      (Site.Callee && belongsToTool(*Site.Callee)))
    return std::nullopt;
  if (Site.Callee) {
    Site.Symbol = symbolOf(*Site.Callee);
    Site.Kind =
        isLanguageRoutine(Site.Symbol) ? layout::SiteKind::Language : layout::SiteKind::Bound;
    Site.Heap = heapUseOf(Site.Symbol);
    Site.IsRare = Call->hasFnAttr(Attribute::Cold);
  } else {
    Site.Kind = Call->getAttributes().hasFnAttr(attribute::Virtual) ? layout::SiteKind::Virtual
                                                                    : layout::SiteKind::Indirect;
  }
  return Site;
}

} // namespace

std::vector<CallSite> findCallSites(Function &F, LibraryCalls &Library) {
  std::vector<CallSite> Sites;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      if (std::optional<CallSite> Site = describe(I, Library))
        Sites.push_back(std::move(*Site));
  if (Sites.empty())
    return Sites;
  BlockSet Ordinary = findOrdinaryBlocks(F);
  for (CallSite &Site : Sites) {
    Site.IsTail = isTailCall(*Site.At);
    Site.Transfers = transfersControl(*Site.At);
    Site.IsInRareBlock = !Ordinary.contains(Site.At->getParent());
    // A rare probe cannot tell the return of a function to itself. For a pointer, probe_forms.cpp
    // decides.
    Site.IsRare =
        (Site.IsRare || Site.IsInRareBlock) && !layout::hasTargets(Site.Kind) && Site.Callee != &F;
  }

  std::vector<CallSite> Ordered;
  for (bool IsRare : {false, true})
    copy_if(Sites, std::back_inserter(Ordered),
            [&](const CallSite &Site) { return Site.IsRare == IsRare; });
  return Ordered;
}

std::string symbolOf(const GlobalValue &Value) {
  return GlobalValue::dropLLVMManglingEscape(Value.getName()).split(".llvm.").first.str();
}

} // namespace tally
