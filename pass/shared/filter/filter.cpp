// See filter.h.

#include "pass/shared/filter/filter.h"

namespace tally::filter {

using llvm::StringRef;

void Filter::add(FunctionPattern Pattern, Rule Effect) {
  std::vector<std::string> Keys = Pattern.keys();
  if (Keys.empty())
    WithWildcards.push_back(Functions.size());
  for (const std::string &Key : Keys)
    ByLiteral[Key].push_back(Functions.size());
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

template <typename Pattern, typename Name>
void Filter::consider(std::pair<Pattern, Rule> &Entry, const Name &Subject, const Rule *&Winner) {
  Rule &Effect = Entry.second;
  bool WouldWin = overrules(Effect, Winner);
  if ((WouldWin || !Effect.HasMatched) && Entry.first.matches(Subject)) {
    Effect.HasMatched = true;
    Winner = WouldWin ? &Effect : Winner;
  }
}

StringRef Filter::excludes(const FunctionName &Function) {
  const Rule *Winner = nullptr;
  for (const std::string &Key : Function.keys())
    if (auto Found = ByLiteral.find(Key); Found != ByLiteral.end())
      for (size_t Index : Found->second)
        consider(Functions[Index], Function, Winner);
  for (size_t Index : WithWildcards)
    consider(Functions[Index], Function, Winner);
  return verdict(Winner, IncludesFunctions);
}

StringRef Filter::excludes(const FileName &File) {
  const Rule *Winner = nullptr;
  for (auto &Entry : Files)
    consider(Entry, File, Winner);
  return verdict(Winner, IncludesFiles);
}

std::vector<const Rule *> Filter::rules() const {
  std::vector<const Rule *> All;
  All.reserve(Functions.size() + Files.size());
  for (const auto &Entry : Functions)
    All.push_back(&Entry.second);
  for (const auto &Entry : Files)
    All.push_back(&Entry.second);
  return All;
}

} // namespace tally::filter
