// See lambda_lines.h.

#include "pass/lambda_lines.h"

#include "pass/call_sites.h"
#include "pass/shared/attributes.h"
#include "pass/shared/names/demangle.h"
#include "pass/shared/names/name_parts.h"
#include "pass/shared/names/shown_names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

/// "main::$_0" if Name is that lambda's call operator, and else nothing.
StringRef lambdaCalledBy(StringRef Name, const DISubprogram &Source) {
  if (!Source.getName().starts_with("operator()"))
    return "";
  NameParts Parts = splitName(Name);
  if (Parts.Closures.empty())
    return "";
  StringRef Closure = Parts.Closures.back();
  bool IsOwnMember = Name.substr(Closure.end() - Name.begin()).starts_with("::operator()");
  return IsOwnMember ? withItsScopes(Name, Closure) : "";
}

} // namespace

void noteLambdaLines(Module &M) {
  std::vector<std::pair<Function *, std::string>> Named;
  StringMap<unsigned> Lines;
  for (Function &F : M) {
    const DISubprogram *Source = F.isDeclaration() ? nullptr : F.getSubprogram();
    if (!Source || !mayHoldLambda(F.getName()))
      continue;
    StringRef Name = Named.emplace_back(&F, demangle(symbolOf(F))).second;
    if (StringRef Lambda = lambdaCalledBy(Name, *Source); !Lambda.empty())
      Lines.try_emplace(Lambda, Source->getLine());
  }
  for (const auto &[F, Name] : Named) {
    SmallVector<std::string> Found;
    bool KnowsAny = false;
    for (StringRef Closure : closuresInArguments(Name)) {
      unsigned Line = Lines.lookup(withItsScopes(Name, Closure));
      Found.push_back(std::to_string(Line));
      KnowsAny |= Line != 0;
    }
    if (KnowsAny)
      F->addFnAttr(attribute::LambdaLines, join(Found, ","));
  }
}

} // namespace tally
