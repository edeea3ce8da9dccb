// See filter.h.

#include "pass/shared/filter/filter.h"

#include "llvm/ADT/ArrayRef.h"

namespace tally::filter {

using llvm::StringRef;

void Filter::add(FunctionPattern Pattern, Rule Effect) {
  (Pattern.literal().empty() ? WithWildcards : ByLiteral[Pattern.literal()])
      .push_back(Functions.size());
  IncludesFunctions |= Effect.Includes;
  Functions.emplace_back(std::move(Pattern), std::move(Effect));
}

void Filter::add(FilePattern Pattern, Rule Effect) {
  IncludesFiles |= Effect.Includes;
  Files.emplace_back(std::move(Pattern), std::move(Effect));
}

bool Filter::overrules(const Rule &Challenger, const Rule *Holder) const {
  if (!Holder)
    return true;
  return Order == Precedence::LastWins ? &Challenger > Holder
                                       : Holder->Includes && !Challenger.Includes;
}

StringRef Filter::verdict(const Rule *Winner, bool HasIncludes) const {
  if (Winner)
    return Winner->Includes ? StringRef() : Winner->Origin;
  return HasIncludes && Order == Precedence::ExclusionWins ? Unlisted : StringRef();
}

StringRef Filter::excludes(const FunctionName &Function) const {
  const Rule *Winner = nullptr;
  auto Try = [&](llvm::ArrayRef<size_t> Indices) {
    for (size_t Index : Indices)
      if (const auto &[Pattern, Effect] = Functions[Index];
          overrules(Effect, Winner) && Pattern.matches(Function))
        Winner = &Effect;
  };
  for (const std::string *Form : {&Function.Symbol, &Function.Plain, &Function.Whole})
    if (auto Found = ByLiteral.find(*Form); Found != ByLiteral.end())
      Try(Found->second);
  Try(WithWildcards);
  return verdict(Winner, IncludesFunctions);
}

StringRef Filter::excludes(const FileName &File) const {
  const Rule *Winner = nullptr;
  for (const auto &[Pattern, Effect] : Files)
    if (overrules(Effect, Winner) && Pattern.matches(File))
      Winner = &Effect;
  return verdict(Winner, IncludesFiles);
}

} // namespace tally::filter
