// See call_graph.h.

#include "driver/reader/light/call_graph.h"

#include "driver/reader/samples/frames.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using llvm::StringRef;
using model::FunctionId;

/// Searches look at no more functions than this, however many there are.
constexpr size_t MostToSearch = 256;

/// Whether Seen is a PLT entry for Called, or a variant such as __memmove_avx_unaligned_erms.
bool isOtherName(const model::Function &Seen, const model::Function &Called) {
  if (StringRef Symbol = Seen.Symbol; Symbol.consume_back("@plt"))
    return Symbol == Called.Symbol;
  if (Seen.Library != Called.Library)
    return false;
  llvm::SmallVector<StringRef> Words;
  Seen.Symbol.split(Words, '_');
  auto Has = [&](StringRef Word) { return llvm::is_contained(Words, Word); };
  StringRef Name = Called.Symbol.ltrim('_');
  return Has(Name) || Seen.Symbol.ends_with(("_" + Name).str()) ||
         (Name == "memcpy" && Has("memmove")) || (Name == "bcmp" && Has("memcmp")) ||
         differInOneDigit(Seen.Symbol, Called.Symbol);
}

} // namespace

void CallGraph::add(FunctionId Caller, FunctionId Callee, bool IsTail) {
  if (Caller == Callee)
    return;
  auto [Entry, IsNew] = IsTailCall.try_emplace({Caller, Callee}, false);
  bool IsNative = Code.function(Callee).IsNative;
  if (IsNew)
    Around[Callee].Callers.push_back(Caller);
  if (IsNew && IsNative)
    Around[Caller].NativeCallees.push_back(Callee);
  if (!IsTail || std::exchange(Entry->second, true))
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

CallGraph::Functions CallGraph::findByOtherName(FunctionId Caller, FunctionId Seen) const {
  const model::Function &Fn = Code.function(Seen);
  auto Found = Around.find(Caller);
  if (!Fn.IsNative || Found == Around.end())
    return {};
  Functions InItsLibrary;
  for (FunctionId Called :
       llvm::ArrayRef<FunctionId>(Found->second.NativeCallees).take_front(MostToSearch)) {
    if (isOtherName(Fn, Code.function(Called)))
      return {Called};
    if (Code.function(Called).Library == Fn.Library)
      InItsLibrary.push_back(Called);
  }
  for (FunctionId Called : llvm::ArrayRef<FunctionId>(TailCalledNatives).take_front(MostToSearch))
    if (isOtherName(Fn, Code.function(Called)))
      if (Functions Way = findTailCalls(Caller, Called); !Way.empty())
        return Way;
  if (InItsLibrary.size() != 1)
    return {};
  // A function with a name of its own was reached by a tail call within the library.
  if (!isUnnamed(Fn))
    InItsLibrary.push_back(Seen);
  return InItsLibrary;
}

CallGraph::Functions CallGraph::callsBetween(FunctionId Caller, FunctionId Seen) {
  if (Caller == model::Unprobed || Code.function(Caller).IsNative || calls(Caller, Seen))
    return {Seen};
  Functions &Way = Answers[{Caller, Seen}];
  if (Way.empty())
    Way = findTailCalls(Caller, Seen);
  if (Way.empty())
    Way = findByOtherName(Caller, Seen);
  if (Way.empty())
    Way = {Seen};
  return Way;
}

} // namespace tally::reader
