// See extras.h.

#include "driver/reader/extras/extras.h"

#include "rt/format/io.h"
#include "rt/format/locks.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using layout::Node;
using llvm::StringRef;

constexpr size_t MostFrames = 64;

/// The C++ library's own ways to take a lock, which are calls where they are not inlined.
bool isLibrarysLocking(StringRef Symbol) {
  constexpr size_t ClassAndMember = 40;
  StringRef Start = Symbol.take_front(ClassAndMember);
  bool IsStandard = Start.starts_with("_ZNSt") || Start.starts_with("_ZSt");
  return Start.contains("__gthread_") || Start.contains("__glibcxx_rwlock") ||
         (IsStandard && (Start.contains("lock") || Start.contains("mutex")));
}

/// Innermost first, without the root.
llvm::SmallVector<const Node *> chainOf(const Image &Records, const Node *Address) {
  llvm::SmallVector<const Node *> Chain;
  for (const Node *Path = Records.find(Address); Path && Path->Fn && Chain.size() < MostFrames;
       Path = Records.find(Path->Parent))
    Chain.push_back(Path);
  return Chain;
}

/// Null unless the function and its sites are all there.
const layout::Function *functionWithSites(const Image &Records, const Node &Path) {
  const layout::Function *Address = Path.Fn;
  const layout::Function *Fn = Records.find(Address);
  return Fn ? Records.find(Address, Fn->SiteCount * sizeof(layout::Site)) : nullptr;
}

/// 0 unless exactly one site of Caller names Callee.
uint32_t onlySiteOf(const Image &Records, const layout::Function &Caller, const Node &Callee) {
  constexpr uint32_t MostSites = 4096;
  const layout::Function *Fn = Records.find(Callee.Fn);
  uint32_t Found = 0;
  for (uint32_t Index = 1; Fn && Index <= std::min(Caller.SiteCount, MostSites); ++Index)
    if (layout::sitesOf(Caller)[Index - 1].CalleeSymbol == Fn->Symbol &&
        std::exchange(Found, Index) != 0)
      return 0;
  return Found;
}

} // namespace

std::vector<model::FunctionId> ExtrasReader::framesBetween(const Node *Outermost,
                                                           const Node *Innermost, bool &IsCut) {
  std::vector<model::FunctionId> Result;
  for (const Node *Path : chainOf(Records, Innermost)) {
    Result.push_back(Functions.functionOf(Records.find(Path->Fn)));
    IsCut = isShared(*Path) || Result.size() == MostFrames;
    if (Path == Records.find(Outermost))
      break;
  }
  std::reverse(Result.begin(), Result.end());
  return Result;
}

model::Origin ExtrasReader::originOf(const layout::Origin &From, const Node *Held) {
  model::Origin Result;
  if (From.Code.Object) {
    Result.Frames = framesBetween(nullptr, From.Native ? From.Native : From.Caller, Result.IsCut);
    Result.Fn = Frames.functionAt(From.Code.Object, From.Code.Address);
    if (Result.Frames.empty() || Result.Frames.back() != Result.Fn)
      Result.Frames.push_back(Result.Fn);
    return Result;
  }
  llvm::SmallVector<const Node *> Chain = chainOf(Records, From.Caller);
  if (Chain.empty())
    return Result;
  llvm::SmallVector<const Node *> Later = chainOf(Records, Held);
  const auto *Open =
      llvm::find_if(Chain, [&](const Node *Path) { return llvm::is_contained(Later, Path); });
  size_t Depth = Open != Chain.end() ? Open - Chain.begin() : 0;
  auto HostAt = [&](size_t At) { return Functions.hostOf(Records.find(Chain[At]->Fn)); };
  while (Depth + 1 < Chain.size() && isLibrarysLocking(Code.function(HostAt(Depth)).Symbol))
    ++Depth;
  Result.Frames =
      framesBetween(nullptr, Depth == 0 ? From.Caller : Chain[Depth - 1]->Parent, Result.IsCut);
  Result.Fn = HostAt(Depth);
  if (const layout::Function *Fn = functionWithSites(Records, *Chain[Depth])) {
    uint64_t Index = Depth == 0 ? From.SiteIndex : onlySiteOf(Records, *Fn, *Chain[Depth - 1]);
    Result.From = Index <= Fn->SiteCount ? Functions.siteOf(Fn, Index) : model::NoSite;
  }
  return Result;
}

model::Origin ExtrasReader::originWithCallee(const layout::Origin &From) {
  model::Origin Result = originOf({From.Caller, nullptr, From.SiteIndex, {}});
  if (const Node *Native = Records.find(From.Native))
    Result.Frames.push_back(Functions.functionOf(Records.find(Native->Fn)));
  if (From.Code.Object) {
    model::FunctionId Fn = Frames.functionAt(From.Code.Object, From.Code.Address);
    if (!From.Native)
      Result.Fn = Fn;
    if (Result.Frames.empty() || Result.Frames.back() != Fn)
      Result.Frames.push_back(Fn);
  }
  return Result;
}

std::string ExtrasReader::nameOf(const layout::Thread &Record) const {
  auto Found = llvm::partition_point(
      Into.Threads, [&](const model::Thread &One) { return One.Index < Record.Index; });
  return Found != Into.Threads.end() ? Found->Name : "";
}

uint64_t ExtrasReader::toNs(uint64_t Ticks) const {
  constexpr uint64_t Years = 1'000'000'000'000'000'000;
  return std::min<__uint128_t>(__uint128_t{Ticks} * Records.header().NsPerTickQ32 >> 32, Years);
}

void forEachAddressInExtras(
    const Image &Records, llvm::function_ref<void(const layout::SampledObject &, uint64_t)> Visit) {
  auto Add = [&](layout::ObjectAddress At) {
    if (const layout::SampledObject *Object = Records.find(At.Object))
      Visit(*Object, At.Address & INT64_MAX);
  };
  ListWalk Lists(Records);
  Lists.forEach(Records.header().NewestThread, [&](const layout::Thread &Record) {
    Lists.forEachInSet<layout::ThreadIo>(
        Record.Sections, [&](const layout::IoAccount &Account) { Add(Account.From.Code); });
    Lists.forEachInSet<layout::ThreadLocks>(
        Record.Sections, [&](const layout::LockAccount &Account) {
          Add(Account.From.Code);
          if (const auto *Lock =
                  Records.find(static_cast<const layout::Lock *>(Account.Key.Subject)))
            Add(Lock->Variable);
        });
  });
}

} // namespace tally::reader
