// See inventory.h.

#include "driver/inspect/inventory.h"

#include "driver/support/problem.h"
#include "pass/shared/filter/patterns.h"
#include "pass/shared/names/demangle.h"
#include "rt/format/layout.h"

#include <map>
#include <set>

namespace tally::inspect {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using unprobed::Reason;

constexpr unprobed::Wording Imported = {"imported", "in a shared library; inspect that as well"};

bool isDigest(const UnprobedRecord &Record) {
  return Record.Symbol.find(unprobed::DigestMark) == 0;
}

/// Looks up what a name means in one binary.
class Index {
public:
  explicit Index(const Binary &File) : File(File) {
    for (const ProbedFunction &Fn : File.Probed) {
      Probed[Fn.Symbol].push_back(&Fn);
      for (StringRef Alias : Fn.Aliases)
        Probed[Alias].push_back(&Fn);
    }
    for (const UnprobedRecord &Record : File.Records)
      if (Record.Why != Reason::Inlined)
        Refused[Record.Symbol] = &Record;
  }

  bool hasProbed(StringRef Symbol) const { return Probed.count(Symbol) != 0; }
  bool hasProbedGlobal(StringRef Symbol) const {
    return anyProbed(Symbol, [](const ProbedFunction *Fn) { return !Fn->IsLocal; });
  }

  /// Static functions may share a name. If only some have probes, a call means the one beside it.
  bool hasProbedLocal(StringRef Symbol, const ProbedFunction &Caller) const {
    if (Refused.count(Symbol) == 0)
      return hasProbed(Symbol);
    return anyProbed(Symbol, [&](const ProbedFunction *Fn) { return Fn->File == Caller.File; });
  }

  void addUnprobed(std::vector<Function> &Into) const {
    auto Add = [&](StringRef Symbol, unprobed::Wording Why, StringRef Rule, NameContext Context) {
      Into.push_back({Symbol, shownName(Symbol, Context), File.Path, Why, Rule, Context});
    };
    // A constructor or destructor has several symbols, and one with probes speaks for all.
    llvm::StringSet<> Named;
    for (const auto &Entry : Probed)
      Named.insert(demangle(Entry.getKey()));
    for (const UnprobedRecord &Record : File.Records) {
      if (isDigest(Record))
        continue;
      if (Record.Why == Reason::Inlined ? File.Defined.count(Record.Symbol) == 0 &&
                                              Named.insert(demangle(Record.Symbol)).second
                                        : !hasProbedGlobal(Record.Symbol))
        Add(Record.Symbol, unprobed::wordingOf(Record.Why), Record.Rule, Record.Context);
    }
    // Aliases of those functions, such as a constructor's second symbol, are not listed again.
    std::set<uint64_t> Explained;
    for (const auto &Entry : File.Defined)
      if (isExplained(Entry.getKey()))
        Explained.insert(Entry.getValue());
    for (const auto &Entry : File.Defined)
      if (Explained.count(Entry.getValue()) == 0)
        Add(Entry.getKey(), WithoutTally, "", {});
  }

private:
  template <typename Test> bool anyProbed(StringRef Symbol, Test Holds) const {
    auto Found = Probed.find(Symbol);
    return Found != Probed.end() && llvm::any_of(Found->second, Holds);
  }

  /// A part that the compiler split off, such as "f.resume", goes with its function.
  bool isExplained(StringRef Symbol) const {
    StringRef Whole = Symbol.take_front(Symbol.find('.', 1));
    return hasProbed(Symbol) || hasProbed(Whole) ||
           Refused.count(Symbol) + Refused.count(Whole) != 0;
  }

  const Binary &File;
  llvm::StringMap<std::vector<const ProbedFunction *>> Probed;
  llvm::StringMap<const UnprobedRecord *> Refused;
};

/// As the dynamic linker does it, the first of the binaries to define a symbol provides it.
bool leadsToProbes(StringRef Symbol, size_t From, ArrayRef<Binary> Program,
                   ArrayRef<Index> Indices) {
  if (Program[From].Imported.count(Symbol) == 0)
    return Indices[From].hasProbedGlobal(Symbol);
  for (size_t At = 0; At < Program.size(); ++At)
    if (bool IsProbed = Indices[At].hasProbedGlobal(Symbol);
        IsProbed || Program[At].Defined.count(Symbol) != 0)
      return IsProbed;
  return false;
}

SiteCounts countSites(const ProbedFunction &Fn, size_t From, ArrayRef<Binary> Program,
                      ArrayRef<Index> Indices) {
  auto KindOf = [&](const CallSite &Site) {
    layout::SiteKind Known = layout::kindOf(Site.Flags);
    if (layout::hasTargets(Known))
      return Known == layout::SiteKind::Virtual ? CallKind::Virtual : CallKind::Indirect;
    if ((Site.Flags & layout::SiteCallsSilent) != 0 ||
        ((Site.Flags & layout::SiteCallsLocal) != 0
             ? Indices[From].hasProbedLocal(Site.Callee, Fn)
             : leadsToProbes(Site.Callee, From, Program, Indices)))
      return CallKind::Direct;
    return Known == layout::SiteKind::Language ? CallKind::Special : CallKind::Native;
  };
  SiteCounts Counts = {};
  for (const CallSite &Site : Fn.Sites)
    ++Counts[static_cast<size_t>(KindOf(Site))];
  return Counts;
}

void sortByName(std::vector<Function> &Functions) {
  llvm::stable_sort(Functions, [](const Function &A, const Function &B) {
    return std::tie(A.Name, A.Symbol, A.File) < std::tie(B.Name, B.Symbol, B.File);
  });
}

void addImported(ArrayRef<Binary> Program, std::vector<Function> &Into) {
  llvm::StringSet<> Known;
  for (const Binary &File : Program)
    for (const auto &Entry : File.Defined)
      Known.insert(Entry.getKey());
  for (const Binary &File : Program)
    for (const auto &Entry : File.Imported)
      if (StringRef Symbol = Entry.getKey(); Known.insert(Symbol).second)
        Into.push_back({Symbol, demangle(Symbol), File.Path, Imported});
}

std::vector<Function> matching(ArrayRef<Function> All, StringRef Text) {
  auto Pattern = filter::FunctionPattern::forEither(Text);
  std::vector<Function> Found;
  llvm::copy_if(All, std::back_inserter(Found), [&](const Function &Fn) {
    return Pattern.matches(filter::FunctionName(Fn.Symbol, filter::Result::Unknown, Fn.Context));
  });
  return Found;
}

std::vector<Function> withDigestOf(ArrayRef<Binary> Program, StringRef Name) {
  std::string Wanted = unprobed::DigestMark + unprobed::digestOf(filter::plainNameOf(Name));
  std::vector<Function> Found;
  for (const Binary &File : Program)
    for (const UnprobedRecord &Record : File.Records)
      if (Record.Symbol == Wanted)
        Found.push_back(
            {"", demangle(Name), File.Path, unprobed::wordingOf(Record.Why), Record.Rule});
  return Found;
}

} // namespace

std::vector<Function> listFunctions(ArrayRef<Binary> Program) {
  std::vector<Index> Indices(Program.begin(), Program.end());
  std::vector<Function> All;
  for (size_t At = 0; At < Program.size(); ++At) {
    for (const ProbedFunction &Fn : Program[At].Probed) {
      NameContext Context = contextOf(Fn.File, Fn.Line, Fn.LambdaLines);
      Function &Added =
          All.emplace_back(Function{Fn.Symbol, shownName(Fn.Symbol, Context), Program[At].Path});
      Added.Context = Context;
      Added.File = Fn.File;
      Added.Line = Fn.Line;
      Added.Sites = countSites(Fn, At, Program, Indices);
    }
    Indices[At].addUnprobed(All);
  }
  sortByName(All);
  return All;
}

std::vector<FilterEntry> listIdleEntries(ArrayRef<Binary> Program) {
  std::map<std::pair<StringRef, StringRef>, bool> HasMatched;
  for (const Binary &File : Program)
    for (const FilterEntry &Entry : File.FilterEntries)
      HasMatched[{Entry.Origin, Entry.Text}] |= Entry.HasMatched;
  std::vector<FilterEntry> Idle;
  for (const auto &[Entry, Matched] : HasMatched)
    if (!Matched)
      Idle.push_back({Entry.first, Entry.second, false});
  llvm::stable_sort(Idle, [](const FilterEntry &A, const FilterEntry &B) {
    return A.Origin.compare_numeric(B.Origin) < 0;
  });
  return Idle;
}

llvm::Expected<std::vector<Function>> findFunctions(ArrayRef<Binary> Program, StringRef Pattern) {
  std::vector<Function> All = listFunctions(Program);
  addImported(Program, All);
  std::vector<Function> Found = matching(All, Pattern);
  if (Found.empty())
    Found = withDigestOf(Program, Pattern);
  if (Found.empty())
    Found = matching(All, ("*::" + Pattern).str());
  sortByName(Found);
  if (!Found.empty())
    return Found;

  std::vector<std::string> Names;
  Names.reserve(All.size());
  for (const Function &Fn : All)
    Names.push_back(filter::plainNameOf(Fn.Symbol));
  return fail("there is no trace of a function '" + Pattern + "'",
              suggestionFor(Pattern, std::vector<StringRef>(Names.begin(), Names.end())) +
                  "it may be unused, a macro or not linked in; what is inlined from a header is "
                  "found only by its whole name, such as std::vector::size");
}

} // namespace tally::inspect
