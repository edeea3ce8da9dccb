// See recursion.h.

#include "pass/recursion.h"

#include "pass/library_calls.h"
#include "pass/llvm_versions.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <unordered_map>

using namespace llvm;

namespace tally {
namespace {

/// A function, or all that pointers and calls of other modules may lead to.
struct Vertex {
  const Function *Fn = nullptr;
  SmallVector<Vertex *, 4> Callees;
};

/// Whether a function that is defined elsewhere may call this module's code in turn.
bool mayLeadBack(const Function &Declared, const TargetLibraryInfo &Libc) {
  static constexpr StringLiteral StandardCxx[] = {"_ZSt", "_ZNS", "_ZNKS"};
  StringRef Symbol = Declared.getName();
  LibFunc Which = NotLibFunc;
  return !Declared.isIntrinsic() && !Declared.doesNotReturn() && !isLanguageRoutine(Symbol) &&
         none_of(StandardCxx, [&](StringRef Prefix) { return Symbol.starts_with(Prefix); }) &&
         (!Libc.getLibFunc(Declared, Which) || Which == LibFunc_qsort);
}

} // namespace
} // namespace tally

// NOLINTBEGIN(readability-identifier-naming): LLVM's names.
template <> struct llvm::GraphTraits<tally::Vertex *> {
  using NodeRef = tally::Vertex *;
  using ChildIteratorType = NodeRef *;
  static NodeRef getEntryNode(NodeRef First) { return First; }
  static ChildIteratorType child_begin(NodeRef From) { return From->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef From) { return From->Callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace tally {

SmallPtrSet<const Function *, 16> findRecursiveFunctions(Module &M,
                                                         FunctionAnalysisManager &Analyses) {
  std::unordered_map<const void *, Vertex> Graph;
  Vertex All;
  Vertex Elsewhere;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    const TargetLibraryInfo &Libc = Analyses.getResult<TargetLibraryAnalysis>(F);
    Vertex &Caller = Graph[&F];
    Caller.Fn = &F;
    All.Callees.push_back(&Caller);
    if (F.hasAddressTaken() || !F.hasLocalLinkage())
      Elsewhere.Callees.push_back(&Caller);
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm())
        continue;
      const auto *Callee =
          dyn_cast<Function>(Call->getCalledOperand()->stripPointerCastsAndAliases());
      if (Callee && !Callee->isDeclaration())
        Caller.Callees.push_back(&Graph[Callee]);
      else if (!Callee || mayLeadBack(*Callee, Libc))
        Caller.Callees.push_back(&Elsewhere);
    }
  }
  SmallPtrSet<const Function *, 16> Found;
  for (auto Component = scc_begin(&All); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      for (const Vertex *Member : *Component)
        Found.insert(Member->Fn);
  return Found;
}

} // namespace tally
