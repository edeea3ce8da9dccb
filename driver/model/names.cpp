// Caches demangled names, and shortens them.

#include "driver/model/names.h"

#include "pass/shared/names/demangle.h"
#include "pass/shared/names/name_parts.h"
#include "pass/shared/names/openmp_names.h"
#include "rt/format/fortran_names.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::model {
namespace {

using llvm::StringRef;

/// Past this much demangled text, which no real program comes near, symbols stay as they are.
constexpr size_t MaxBytesOfNames = size_t{1} << 30;

} // namespace

Names::Names(const Catalog &Code)
    : Code(Code), HasFortran(llvm::any_of(Code.functions(), [](const Function &Fn) {
        return isFortranSource(Fn.File);
      })) {}

NameContext Names::contextOf(FunctionId Id) const {
  const Function &Fn = Code.function(Id);
  // Of a library's "dgemm_" nothing is known but the language of the program that calls it.
  bool IsFortran = Fn.Line == 0 && Fn.IsNative ? HasFortran : isFortranSource(Fn.File);
  bool MayBeLambda = Fn.Symbol.size() <= MaxDemangledSymbolBytes && mayHoldLambda(Fn.Symbol);
  return {IsFortran && Fn.Symbol.size() <= MaxDemangledSymbolBytes,
          MayBeLambda || outlinedPartOf(Fn.Symbol) ? Fn.Line : 0,
          MayBeLambda ? Fn.LambdaLines : StringRef()};
}

StringRef Names::full(FunctionId Id) {
  StringRef Symbol = symbol(Id);
  if (Code.function(Id).IsRegion)
    return Symbol;
  NameContext Context = contextOf(Id);
  Key Known = {Symbol.data(), Context.LambdaLines.data(),
               (uint64_t{Context.Line} << 1) | (Context.IsFortran ? 1 : 0)};
  auto [Entry, IsNew] = Full.try_emplace(Known, Symbol);
  if (IsNew && Memory.getBytesAllocated() < MaxBytesOfNames)
    if (std::string Name = shownName(Symbol, Context); Name != Symbol)
      Entry->second = StringRef(Name).copy(Memory);
  return Entry->second;
}

StringRef Names::brief(FunctionId Id) {
  StringRef Name = full(Id);
  auto [Entry, IsNew] = Brief.try_emplace(Name.data(), Name);
  if (IsNew && Name.data() != symbol(Id).data()) {
    // What follows the function's name in "solve(int) [parallel region:12]" or "solve(int)@plt"
    // stays as it is.
    size_t End = Name.size();
    if (outlinedPartOf(symbol(Id)))
      End = Name.take_front(Name.rfind('[')).rtrim().size();
    else if (symbol(Id).ends_with("@plt"))
      End = Name.rfind('@');
    Entry->second =
        StringRef(shortenName(Name.take_front(End)) + Name.substr(End).str()).copy(Memory);
  }
  return Entry->second;
}

StringRef Names::ration(StringRef Text) {
  if (Text.size() <= LongNameBytes)
    return Text;
  if (Text.size() <= AllowanceLeft) {
    AllowanceLeft -= Text.size();
    return Text;
  }
  auto [Entry, IsNew] = Cut.try_emplace(Text.data());
  if (IsNew)
    Entry->second = StringRef(Text.take_front(LongNameBytes).str() + "...").copy(Memory);
  return Entry->second;
}

} // namespace tally::model
