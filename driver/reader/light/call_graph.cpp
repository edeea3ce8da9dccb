// See call_graph.h.

#include "driver/reader/light/call_graph.h"

#include "driver/reader/samples/frames.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace tally::reader {
namespace {

using llvm::StringRef;
using model::FunctionId;

/// Searches look at no more functions than this, however many there are.
constexpr size_t MostToSearch = 256;

/// The C library has one piece of code for each of these sets, and any of the names may be on it.
bool shareCode(StringRef Name, StringRef Other) {
  constexpr std::array<StringRef, 3> Sets[] = {{"memcpy", "memmove", "mempcpy"},
                                               {"memcmp", "bcmp", "memcmpeq"}};
  return Name == Other || llvm::any_of(Sets, [&](const auto &Twins) {
           return llvm::is_contained(Twins, Name) && llvm::is_contained(Twins, Other);
         });
}

/// Headers choose names such as open64, __open64_2 and __memmove_chk, which all lead to the plain
/// one.
StringRef plainNameOf(StringRef Symbol) {
  for (StringRef Ending : {"_chk", "_2", "64"})
    Symbol.consume_back(Ending);
  return Symbol.ltrim('_');
}

/// Whether Seen is a PLT entry for Called, or a variant such as __memmove_avx_unaligned_erms.
bool isOtherName(const model::Function &Seen, const model::Function &Called) {
  if (StringRef Symbol = Seen.Symbol; Symbol.consume_back("@plt"))
    return Symbol == Called.Symbol;
  if (Seen.Library != Called.Library)
    return false;
  llvm::SmallVector<StringRef> Words;
  Seen.Symbol.split(Words, '_');
  StringRef Name = plainNameOf(Called.Symbol);
  return Name == plainNameOf(Seen.Symbol) ||
         llvm::any_of(Words, [&](StringRef Word) { return shareCode(Name, Word); }) ||
         Seen.Symbol.ends_with(("_" + Name).str()) || differInOneDigit(Seen.Symbol, Called.Symbol);
}

} // namespace

void CallGraph::add(FunctionId Caller, FunctionId Callee, Calls Made) {
  if (Caller == Callee)
    return;
  auto &Known = Edges[{Caller, Callee}];
  bool IsNew = Known.empty();
  bool IsFirstTailCall =
      Made.AreTail && llvm::none_of(Known, [](const Calls &One) { return One.AreTail; });
  Known.push_back(Made);
  bool IsNative = Code.function(Callee).IsNative;
  if (IsNew)
    Around[Callee].Callers.push_back(Caller);
  if (IsNew && IsNative)
    Around[Caller].NativeCallees.push_back(Callee);
  if (!IsFirstTailCall)
    return;
  if (IsNative && Around[Callee].TailCallers.empty())
    TailCalledNatives.push_back(Callee);
  Around[Callee].TailCallers.push_back(Caller);
}

llvm::ArrayRef<FunctionId> CallGraph::callersOf(FunctionId Fn) const {
  auto Found = Around.find(Fn);
  return Found != Around.end() ? llvm::ArrayRef<FunctionId>(Found->second.Callers)
                               : llvm::ArrayRef<FunctionId>();
}

/// Empty unless just one function that Caller calls leads to Callee by tail calls.
CallGraph::Functions CallGraph::findTailCalls(FunctionId Caller, FunctionId Callee) const {
  llvm::MapVector<FunctionId, FunctionId> Next; // on the shortest way to Callee
  Next.insert({Callee, Callee});
  Functions Firsts;
  for (size_t At = 0; At < Next.size(); ++At) {
    FunctionId Fn = Next.begin()[At].first;
    if (calls(Caller, Fn))
      Firsts.push_back(Fn);
    else if (auto Found = Around.find(Fn); Found != Around.end())
      for (FunctionId Before : Found->second.TailCallers)
        if (Next.size() < MostToSearch)
          Next.insert({Before, Fn});
  }
  if (Firsts.size() != 1)
    return {};
  while (Firsts.back() != Callee)
    Firsts.push_back(Next.lookup(Firsts.back()));
  return Firsts;
}

CallGraph::Ways CallGraph::findByOtherName(FunctionId Caller, FunctionId Seen) const {
  const model::Function &Fn = Code.function(Seen);
  auto Found = Around.find(Caller);
  if (!Fn.IsNative || Found == Around.end())
    return {};
  Ways ByName;
  Ways ByLibrary = {{}, true};
  for (FunctionId Called :
       llvm::ArrayRef<FunctionId>(Found->second.NativeCallees).take_front(MostToSearch)) {
    if (isOtherName(Fn, Code.function(Called)))
      ByName.All.push_back({Called});
    // A function with a name of its own was reached by a tail call within the library.
    else if (Code.function(Called).Library == Fn.Library)
      ByLibrary.All.push_back(isUnnamed(Fn) ? Functions{Called} : Functions{Called, Seen});
  }
  for (FunctionId Called : llvm::ArrayRef<FunctionId>(TailCalledNatives).take_front(MostToSearch))
    if (!calls(Caller, Called) && isOtherName(Fn, Code.function(Called)))
      if (Functions Way = findTailCalls(Caller, Called); !Way.empty())
        ByName.All.push_back(Way);
  return ByName.All.empty() ? ByLibrary : ByName;
}

const CallGraph::Ways &CallGraph::waysBetween(FunctionId Caller, FunctionId Seen) {
  Ways &Found = Answers[{Caller, Seen}];
  if (Found.All.empty() && Caller != model::Unprobed && !Code.function(Caller).IsNative &&
      !calls(Caller, Seen)) {
    Functions Way = findTailCalls(Caller, Seen);
    Found = Way.empty() ? findByOtherName(Caller, Seen) : Ways{{Way}};
  }
  if (Found.All.empty())
    Found.All = {{Seen}};
  return Found;
}

std::vector<uint64_t> CallGraph::countOn(uint32_t Line, FunctionId Caller,
                                         const Ways &Found) const {
  std::vector<uint64_t> Counts(Found.All.size());
  for (auto [Way, Count] : llvm::zip(Found.All, Counts))
    for (const Calls &Made : Edges.find({Caller, Way.front()})->second)
      Count += Line == 0 || Made.Line == Line ? Made.Count : 0;
  return Counts;
}

CallGraph::Functions CallGraph::callsBetween(FunctionId Caller, FunctionId Seen,
                                             const std::optional<std::vector<uint32_t>> &Lines) {
  const Ways &Found = waysBetween(Caller, Seen);
  if (Found.All.size() == 1)
    return Found.All.front();
  // Of the lines into which the call was inlined, the innermost that has a site is the call's.
  auto IsMade = [](uint64_t Count) { return Count != 0; };
  std::vector<uint64_t> Counts = Lines ? std::vector<uint64_t>() : countOn(0, Caller, Found);
  for (size_t At = 0; Lines && At < Lines->size() && llvm::none_of(Counts, IsMade); ++At)
    Counts = countOn((*Lines)[At], Caller, Found);
  if (auto Made = llvm::count_if(Counts, IsMade); Made == 0 || (Found.AreGuesses && Made > 1))
    return {Seen};
  return Found.All[std::max_element(Counts.begin(), Counts.end()) - Counts.begin()];
}

} // namespace tally::reader
