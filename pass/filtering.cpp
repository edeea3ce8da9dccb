// See filtering.h.

#include "pass/filtering.h"

#include "pass/call_sites.h"
#include "pass/options.h"
#include "pass/shared/attributes.h"
#include "pass/source_files.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

filter::Result resultOf(const Function &F) {
  const Type &Returned = *F.getReturnType();
  if (Returned.isVoidTy() && !F.hasStructRetAttr())
    return filter::Result::Void;
  if (Returned.isPointerTy())
    return filter::Result::Pointer;
  if (Returned.isFloatingPointTy())
    return filter::Result::Real;
  return Returned.isIntegerTy() ? filter::Result::Integer : filter::Result::Other;
}

/// Every filter is asked, so that each learns which of its entries match.
template <typename Name>
StringRef firstExclusion(MutableArrayRef<filter::Filter> Filters, const Name &Subject) {
  StringRef First;
  for (filter::Filter &Rules : Filters)
    if (StringRef Origin = Rules.excludes(Subject); First.empty())
      First = Origin;
  return First;
}

} // namespace

std::vector<filter::Filter> noteFilteredFunctions(Module &M) {
  Expected<std::vector<filter::Filter>> Filters = loadFilters();
  if (!Filters) {
    M.getContext().emitError("tally: " + toString(Filters.takeError()));
    return {};
  }
  if (Filters->empty())
    return {};
  DenseMap<const DIFile *, StringRef> ByFile;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    const DISubprogram *Source = F.getSubprogram();
    auto [Known, IsNew] = ByFile.try_emplace(Source ? Source->getFile() : nullptr);
    if (IsNew)
      Known->second = firstExclusion(*Filters, fileNameOf(Source, M));
    StringRef Origin =
        firstExclusion(*Filters, filter::FunctionName(symbolOf(F), resultOf(F), contextOf(F)));
    if (!Known->second.empty())
      Origin = Known->second;
    if (!Origin.empty() && !F.hasFnAttribute(attribute::Unwanted))
      F.addFnAttr(attribute::Unwanted, Origin);
  }
  return std::move(*Filters);
}

} // namespace tally
