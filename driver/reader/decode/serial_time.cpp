// See serial_time.h.

#include "driver/reader/decode/serial_time.h"

#include "pass/shared/names/openmp_names.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

constexpr size_t FewSerialFunctions = 32;

using Times = llvm::MapVector<model::FunctionId, uint64_t>;

bool joinsThread(const model::Function &Fn) {
  constexpr llvm::StringRef Symbols[] = {"pthread_join", "thrd_join", "_ZNSt6thread4joinEv",
                                         "_ZNSt3__16thread4joinEv", "__pthread_clockjoin_ex"};
  return Fn.IsNative && llvm::is_contained(Symbols, Fn.Symbol);
}

/// A thread's time outside OpenMP, as its call paths have it.
struct Outside {
  Times ByFunction;
  uint64_t Ns = 0;
  uint64_t JoiningNs = 0; // not in the above
};

Outside timeOutside(const model::Thread &One, bool LeavesJoinsOut, CatalogAccess &Code) {
  enum Place : uint8_t { Serial, Parallel, Joining };
  auto FunctionOf = [&](model::FunctionId Id) -> const model::Function & {
    return Code.function(Id);
  };
  std::vector<model::FunctionId> Answering = model::answeringFunctions(One, FunctionOf);
  std::vector<Place> Places(One.Paths.size(), Serial);
  Outside Result;
  for (size_t Id = 0; Id < One.Paths.size(); ++Id) {
    const model::Path &Part = One.Paths[Id];
    const model::Function &Fn = FunctionOf(Part.Fn);
    if (Places[Part.Parent] != Serial)
      Places[Id] = Places[Part.Parent];
    else if (model::isOfOpenMpRuntime(Fn) || (!Fn.IsRegion && outlinedPartOf(Fn.Symbol)))
      Places[Id] = Parallel;
    else if (LeavesJoinsOut && joinsThread(Fn))
      Places[Id] = Joining;
    Result.JoiningNs += Places[Id] == Joining ? Part.Own.SelfNs : 0;
    if (Places[Id] == Serial && Part.Own.SelfNs != 0) {
      Result.ByFunction[Answering[Id]] += Part.Own.SelfNs;
      Result.Ns += Part.Own.SelfNs;
    }
  }
  return Result;
}

uint64_t less(uint64_t Ns, uint64_t Part) { return Ns - std::min(Part, Ns); }

} // namespace

void addSerialTime(const model::Process &Of, const std::map<uint32_t, uint64_t> &ParallelNs,
                   CatalogAccess &Code, model::OpenMp &Into) {
  const model::Thread &First = Of.Threads.front();
  uint64_t LongestOtherNs = 0;
  for (const model::Thread &One : llvm::drop_begin(Of.Threads))
    if (ParallelNs.count(One.Index) != 0)
      LongestOtherNs = std::max(LongestOtherNs, One.WallNs);
  Times Functions;
  for (const model::Thread &One : Of.Threads) {
    auto Started = ParallelNs.find(One.Index);
    bool IsStarter = Started != ParallelNs.end();
    if (!IsStarter && &One != &First)
      continue;
    // A thread that waits for others which run regions is not running serial code.
    Outside Own = timeOutside(One, /*LeavesJoinsOut=*/LongestOtherNs != 0, Code);
    uint64_t RegionsNs = IsStarter ? Started->second : 0;
    uint64_t Ns = less(One.WallNs, RegionsNs + Own.JoiningNs);
    if (!IsStarter)
      Ns = std::min(Ns, less(One.WallNs, LongestOtherNs));
    Into.StartersWallNs += RegionsNs + Ns;
    // The regions after a hard pause are not known, but the call paths show their time.
    Into.SerialNs += model::hasPausedOpenMp(Of) ? std::min(Ns, Own.Ns) : Ns;
    double Scale =
        !IsStarter && Own.Ns > Ns ? static_cast<double>(Ns) / static_cast<double>(Own.Ns) : 1;
    for (auto [Fn, FnNs] : Own.ByFunction)
      Functions[Fn] += static_cast<uint64_t>(static_cast<double>(FnNs) * Scale);
  }
  llvm::append_range(Into.SerialFunctions, Functions);
  llvm::stable_sort(Into.SerialFunctions,
                    [](const auto &A, const auto &B) { return A.second > B.second; });
  Into.SerialFunctions.resize(std::min(Into.SerialFunctions.size(), FewSerialFunctions));
  Into.SerialFunctions.shrink_to_fit();
}

} // namespace tally::reader
