// Functions match by symbol. Those that share one, as static functions may, match by as much of
// the ends of their files' paths as agrees.

#include "driver/analysis/matching.h"

#include "driver/analysis/lambda_matching.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::analysis {
namespace {

using llvm::StringRef;
using model::FunctionId;
using Matches = llvm::DenseMap<FunctionId, FunctionId>;

struct Candidate {
  FunctionId Id;
  const model::Function *Fn;
};

/// The old functions and the new ones that have something in common.
using Sides = std::array<std::vector<Candidate>, 2>;

/// Without the numbers that link-time optimisation, outlining and unique names add.
StringRef stemOf(const model::Function &Fn) {
  StringRef Stem = Fn.Symbol.split(".llvm.").first.split(".__uniq.").first;
  StringRef Unnumbered = Stem.rtrim("0123456789");
  bool IsNumbered = Unnumbered.size() != Stem.size() && Unnumbered.consume_back(".");
  return IsNumbered && !Fn.IsNative ? Unnumbered : Stem;
}

StringRef lastComponents(StringRef Path, size_t Count) {
  size_t Start = Path.size();
  for (; Count != 0 && Start != StringRef::npos; --Count)
    Start = Path.rfind('/', Start);
  return Start == StringRef::npos ? Path : Path.drop_front(Start + 1);
}

/// Groups the functions by KeyOf. In a group with equally many old and new functions, it pairs them
/// in the order of their places in the source. Returns the functions of the other groups.
template <typename KeyFunction> Sides pairBy(const Sides &Left, KeyFunction KeyOf, Matches &Found) {
  llvm::DenseMap<decltype(KeyOf(model::Function())), Sides> Groups;
  for (size_t Side : {0, 1})
    for (const Candidate &One : Left[Side])
      Groups[KeyOf(*One.Fn)][Side].push_back(One);
  Sides Unpaired;
  for (auto &[Key, Group] : Groups) {
    for (size_t Side : {0, 1}) {
      if (Group[0].size() != Group[1].size())
        llvm::append_range(Unpaired[Side], Group[Side]);
      else
        llvm::sort(Group[Side], [](const Candidate &A, const Candidate &B) {
          return std::tie(A.Fn->File, A.Fn->Line, A.Fn->Symbol) <
                 std::tie(B.Fn->File, B.Fn->Line, B.Fn->Symbol);
        });
    }
    if (Group[0].size() == Group[1].size())
      for (auto [Old, New] : llvm::zip(Group[0], Group[1]))
        Found[Old.Id] = New.Id;
  }
  return Unpaired;
}

} // namespace

Matches matchFunctions(const FunctionsOf &Old, const FunctionsOf &New) {
  Matches Found;
  auto Settled = matchLambdas(Old, New, Found);
  Sides Left;
  Sides Regions;
  for (auto [Side, From] : {std::pair(0, &Old), std::pair(1, &New)})
    for (FunctionId Id : From->Ids) {
      const model::Function &Fn = From->Code.function(Id);
      if (!Settled[Side].contains(Id))
        (Fn.IsRegion ? Regions : Left)[Side].push_back({Id, &Fn});
    }

  pairBy(Regions, [](const model::Function &Fn) { return Fn.Symbol; }, Found);
  auto ByStemAnd = [](size_t Components) {
    return [=](const model::Function &Fn) {
      return std::pair(stemOf(Fn), lastComponents(Fn.File, Components));
    };
  };
  auto BySymbolAndFile = [](const model::Function &Fn) {
    return std::pair(Fn.Symbol, lastComponents(Fn.File, 1));
  };
  constexpr size_t MostComponents = 8;
  Left = pairBy(Left, ByStemAnd(SIZE_MAX), Found);
  for (size_t Components = MostComponents; Components != 0; --Components)
    Left = pairBy(Left, ByStemAnd(Components), Found);
  Left = pairBy(Left, BySymbolAndFile, Found);
  // What is left has moved to another file, or has come or gone.
  pairBy(Left, stemOf, Found);
  return Found;
}

} // namespace tally::analysis
