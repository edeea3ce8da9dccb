// See lambda_matching.h. Lambdas are alike if they have the same function, parameters and file.
// Those that are alike are paired by their order, or else by the distances between their lines.

#include "driver/analysis/lambda_matching.h"

#include "pass/shared/names/demangle.h"
#include "pass/shared/names/openmp_names.h"
#include "pass/shared/names/shown_names.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <map>

namespace tally::analysis {
namespace {

using llvm::StringRef;
using model::FunctionId;

struct Lambda {
  FunctionId Id;
  const model::Function *Fn;
};
using Sides = std::array<std::vector<Lambda>, 2>;

/// Aligning takes the cube of the number of lambdas that are alike. More are matched by symbol.
constexpr size_t MostAligned = 64;

int64_t shiftOf(const Lambda &Old, const Lambda &New) {
  return int64_t{New.Fn->Line} - Old.Fn->Line;
}

/// Takes out the largest set of pairs that have all moved equally far; of those, the least far.
void pairByShift(Sides &Left, llvm::DenseMap<FunctionId, FunctionId> &NewOf) {
  std::map<int64_t, size_t> Votes;
  for (const Lambda &Old : Left[0])
    for (const Lambda &New : Left[1])
      ++Votes[shiftOf(Old, New)];
  auto Merit = [](const auto &Entry) { return std::pair(Entry.second, -std::abs(Entry.first)); };
  int64_t Shift = std::max_element(Votes.begin(), Votes.end(), [&](const auto &A, const auto &B) {
                    return Merit(A) < Merit(B);
                  })->first;
  llvm::erase_if(Left[0], [&](const Lambda &Old) {
    auto New =
        llvm::find_if(Left[1], [&](const Lambda &One) { return shiftOf(Old, One) == Shift; });
    if (New == Left[1].end())
      return false;
    NewOf[Old.Id] = New->Id;
    Left[1].erase(New);
    return true;
  });
}

/// Returns false, having paired none, if only their symbols can tell them apart.
bool pairAlike(Sides Group, llvm::DenseMap<FunctionId, FunctionId> &NewOf) {
  for (std::vector<Lambda> &Side : Group)
    llvm::sort(Side, [](const Lambda &A, const Lambda &B) {
      return A.Fn->Line != B.Fn->Line ? A.Fn->Line < B.Fn->Line
                                      : A.Fn->Symbol.compare_numeric(B.Fn->Symbol) < 0;
    });
  if (Group[0].size() == Group[1].size()) {
    for (auto [Old, New] : llvm::zip(Group[0], Group[1]))
      NewOf[Old.Id] = New.Id;
    return true;
  }
  // The instances of one template all have its line.
  for (const std::vector<Lambda> &Side : Group)
    if (Side.size() > MostAligned ||
        (Side.size() > 1 && Side.front().Fn->Line == Side.back().Fn->Line))
      return false;
  while (!Group[0].empty() && !Group[1].empty())
    pairByShift(Group, NewOf);
  return true;
}

/// 0 for a symbol that holds no such number. The first of a function's parallel regions has none
/// yet, but must be aligned with the others.
uint64_t hashWithoutNumbers(StringRef Symbol) {
  Symbol = Symbol.split(".llvm.").first.split(".__uniq.").first;
  if (std::optional<Outlined> Part = outlinedPartOf(Symbol))
    return llvm::hash_combine(withoutLambdaNumbers(demangle(Part->Owner)), Part->What);
  if (Symbol.starts_with("__cxx_global_"))
    return llvm::hash_value(Symbol.split('.').first);
  std::string Name = mayHoldLambda(Symbol) ? demangle(Symbol) : "";
  bool HasLambda = StringRef(Name).contains("$_") || StringRef(Name).contains("'lambda");
  return HasLambda ? uint64_t{llvm::hash_value(withoutLambdaNumbers(Name))} : 0;
}

} // namespace

std::array<llvm::DenseSet<FunctionId>, 2>
matchLambdas(const FunctionsOf &Old, const FunctionsOf &New,
             llvm::DenseMap<FunctionId, FunctionId> &NewOf) {
  std::map<std::pair<uint64_t, StringRef>, Sides> Groups;
  llvm::DenseMap<const char *, uint64_t> Hashes; // by symbol; see hashWithoutNumbers()
  for (auto [Side, From] : {std::pair(0, &Old), std::pair(1, &New)}) {
    for (FunctionId Id : From->Ids) {
      const model::Function &Fn = From->Code.function(Id);
      auto [Hash, IsNew] = Hashes.try_emplace(Fn.Symbol.data());
      if (IsNew)
        Hash->second = hashWithoutNumbers(Fn.Symbol);
      if (Hash->second != 0 && !Fn.IsRegion)
        Groups[{Hash->second, llvm::sys::path::filename(Fn.File)}][Side].push_back({Id, &Fn});
    }
  }
  std::array<llvm::DenseSet<FunctionId>, 2> Settled;
  for (const auto &[Key, Group] : Groups) {
    // A file may have been renamed, which only the symbols show. But a number that is new to a
    // file may also be an old lambda's, and that one is settled.
    if (Group[0].empty() || Group[1].empty() || !pairAlike(Group, NewOf))
      continue;
    for (size_t Side : {0, 1})
      for (const Lambda &One : Group[Side])
        Settled[Side].insert(One.Id);
  }
  return Settled;
}

} // namespace tally::analysis
