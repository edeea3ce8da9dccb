// Rules that leave functions out, by their names and by their files.

#ifndef TALLY_PASS_SHARED_FILTER_FILTER_H
#define TALLY_PASS_SHARED_FILTER_FILTER_H

#include "pass/shared/filter/patterns.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

#include <vector>

namespace tally::filter {

enum class Precedence : uint8_t {
  /// TAU's, and that of the flags. Once anything is included, all else is left out.
  ExclusionWins,
  /// Score-P's. All that no rule matches is in.
  LastWins,
};

struct Rule {
  bool Includes = false;
  std::string Origin;      // for people: "app.filter:3"
  std::string Text = {};   // the entry, where Origin does not show it
  bool HasMatched = false; // anything that it was tried on, even if another rule overruled it
};

class Filter {
public:
  /// Source names all of the rules, for a function that is in no include list.
  explicit Filter(Precedence Order = Precedence::LastWins, llvm::StringRef Source = "")
      : Order(Order), Unlisted(("no match in " + Source).str()) {}

  void add(FunctionPattern Pattern, Rule Effect);
  void add(FilePattern Pattern, Rule Effect);

  // The origin of the rule that leaves it out, or empty. Either leaves a function out.
  llvm::StringRef excludes(const FunctionName &Function);
  llvm::StringRef excludes(const FileName &File);

  std::vector<const Rule *> rules() const;

  /// How many rules have to be tried one by one.
  size_t slowRuleCount() const { return WithWildcards.size() + Files.size(); }

private:
  /// Whether Challenger overrules Holder, which may be null. Both are in one list.
  bool overrules(const Rule &Challenger, const Rule *Holder) const;
  template <typename Pattern, typename Name>
  void consider(std::pair<Pattern, Rule> &Entry, const Name &Subject, const Rule *&Winner);
  llvm::StringRef verdict(const Rule *Winner, bool HasIncludes) const;

  Precedence Order;
  std::string Unlisted;
  std::vector<std::pair<FunctionPattern, Rule>> Functions;
  std::vector<std::pair<FilePattern, Rule>> Files;
  // Indices into Functions. Generated filters list thousands of exact names.
  llvm::StringMap<std::vector<size_t>> ByLiteral;
  std::vector<size_t> WithWildcards;
  bool IncludesFunctions = false;
  bool IncludesFiles = false;
};

} // namespace tally::filter

#endif
