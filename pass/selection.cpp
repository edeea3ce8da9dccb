// See selection.h.

#include "pass/selection.h"

#include "pass/light_probes.h"
#include "pass/llvm_versions.h"
#include "pass/shared/attributes.h"
#include "pass/shared/names/shown_names.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

/// Initialisers, thunks and OpenMP's helpers have no declaration that could ask for a hook.
bool isMadeByCompiler(StringRef Name) {
  static constexpr StringLiteral Prefixes[] = {"_GLOBAL__", "__cxx_global_", "__tls_init", "_ZGI",
                                               "_ZT",       "__dtor_",       "."};
  return any_of(Prefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); }) ||
         Name.contains(".omp");
}

/// Whether the lambda's symbol is local to that function's, at any depth.
bool liesIn(StringRef Lambda, StringRef Outer) {
  if (!Lambda.consume_front("_ZZ"))
    return false;
  std::string Encoding = Outer.consume_front("_Z") ? Outer.ltrim('Z').str()
                                                   : std::to_string(Outer.size()) + Outer.str();
  return Lambda.ltrim('Z').starts_with(Encoding + "E");
}

bool isWanted(Function &F, const FunctionSet &RunBeforeTls, bool InLinker) {
  // Its code is elsewhere.
  if (F.isDeclarationForLinker())
    return false;
  // Its parts are probed once they are functions of their own.
  if (F.isPresplitCoroutine())
    return false;
  return !F.hasFnAttribute(attribute::Probed) && !reasonToSkip(F, RunBeforeTls) &&
         (!InLinker || F.hasFnAttribute(attribute::AtLink));
}

} // namespace

FunctionSet findResolversAndTheirCallees(Module &M) {
  FunctionSet Found;
  for (GlobalIFunc &Indirect : M.ifuncs())
    if (Function *Resolver = Indirect.getResolverFunction())
      Found.insert(Resolver);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Instruction &I : instructions(*Found[Next]))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (auto *Callee =
                dyn_cast<Function>(Call->getCalledOperand()->stripPointerCastsAndAliases()))
          Found.insert(Callee);
  return Found;
}

std::optional<unprobed::Reason> reasonToSkip(Function &F, const FunctionSet &RunBeforeTls) {
  using unprobed::Reason;
  // It has no frame in which to keep anything.
  if (F.hasFnAttribute(Attribute::Naked))
    return Reason::Naked;
  if (Attribute Unwanted = F.getFnAttribute(attribute::Unwanted); Unwanted.isValid())
    return Unwanted.getValueAsString().empty() ? Reason::Attribute : Reason::Filtered;
  if (RunBeforeTls.contains(&F))
    return Reason::Resolver;
  for (const char *Mode :
       {"aarch64_pstate_sm_enabled", "aarch64_pstate_sm_body", "aarch64_pstate_sm_compatible"})
    if (F.hasFnAttribute(Mode))
      return Reason::Streaming;
  return std::nullopt;
}

void noteUnwantedFunctions(Module &M) {
  // Older Clangs give a resolver the wrappers' hook, but not always their mark.
  for (GlobalIFunc &Indirect : M.ifuncs())
    if (Function *Resolver = Indirect.getResolverFunction();
        Resolver && !Resolver->hasFnAttribute(attribute::Marked) &&
        Resolver->getFnAttribute(attribute::EntryHook).getValueAsString().ends_with("_bare"))
      Resolver->removeFnAttr(attribute::EntryHook);
  SmallVector<Function *> Unwanted;
  SmallVector<Function *> Lambdas;
  for (Function &F : M) {
    if (F.isDeclaration() || !F.hasFnAttribute(attribute::Marked))
      continue;
    if (!F.hasFnAttribute(attribute::EntryHook) && !isMadeByCompiler(F.getName()))
      (isLambda(F.getName()) ? Lambdas : Unwanted).push_back(&F);
    F.removeFnAttr(attribute::EntryHook);
    F.removeFnAttr(attribute::Marked);
  }
  for (Function *F : Unwanted)
    F->addFnAttr(attribute::Unwanted);
  // A lambda has a hook only if a function around it has, and some have no function around them.
  for (Function *F : Lambdas)
    if (any_of(Unwanted, [&](Function *Outer) { return liesIn(F->getName(), Outer->getName()); }))
      F->addFnAttr(attribute::Unwanted);
}

FunctionSet selectFunctions(Module &M, bool InLinker) {
  FunctionSet RunBeforeTls = findResolversAndTheirCallees(M);
  FunctionSet Selected;
  for (Function &F : M)
    if (isWanted(F, RunBeforeTls, InLinker))
      Selected.insert(&F);
  return Selected;
}

bool mayBeCalledBack(const Function &F, const FunctionSet &Probed) {
  return !F.hasLocalLinkage() || any_of(F.uses(), [&](const Use &Mention) {
    auto *Call = dyn_cast<CallBase>(Mention.getUser());
    bool IsCountedCall = Call && Call->isCallee(&Mention) && Probed.contains(Call->getFunction()) &&
                         isLight(*Call->getFunction()) == isLight(F);
    return !isa<BlockAddress>(Mention.getUser()) && !IsCountedCall;
  });
}

} // namespace tally
