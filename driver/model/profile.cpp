// Interning, and the sums of figures.

#include "driver/model/profile.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::model {
namespace {

/// Of the copies of an inline function, some may have no probes or no debug information.
bool saysMore(const Function &New, const Function &Known) {
  return std::tuple(!New.IsNative, New.Line != 0, !New.File.empty(), !New.Library.empty()) >
         std::tuple(!Known.IsNative, Known.Line != 0, !Known.File.empty(), !Known.Library.empty());
}

/// A region is in all the groups that any of its begins names.
bool addsGroups(const Function &New, const Function &Known) {
  constexpr size_t MaxListBytes = 1024;
  return New.IsRegion && !New.Groups.empty() && Known.Groups.size() < MaxListBytes &&
         ("," + Known.Groups + ",").str().find(("," + New.Groups + ",").str()) == std::string::npos;
}

auto keyOf(const Function &New, bool OnePerSymbol) {
  // Stands for the file of every region, which keeps them apart from functions of the same name.
  static const char Anywhere = 0;
  return std::pair(New.Symbol.data(), New.IsRegion   ? &Anywhere
                                      : OnePerSymbol ? nullptr
                                                     : New.File.data());
}

auto keyOf(const Site &New, uint32_t Position) {
  bool HasLine = New.Line != 0;
  return std::tuple(New.Caller, HasLine ? New.File.data() : nullptr, New.Line,
                    HasLine ? New.Column : Position);
}

} // namespace

bool isMpiCall(const Function &Fn) {
  llvm::StringRef Symbol = Fn.Symbol;
  return Fn.IsNative &&
         (Symbol.starts_with("MPI_") || Symbol.starts_with("PMPI_") ||
          Symbol.starts_with("MPIX_") || (Symbol.starts_with("mpi_") && Symbol.ends_with("_")));
}

std::string mpiNameOf(llvm::StringRef Symbol) {
  Symbol.consume_front_insensitive("p");
  Symbol = Symbol.rtrim('_');
  bool IsLarge = Symbol.consume_back("_large");
  for (const char *Binding : {"_f08ts", "_f08"})
    Symbol.consume_back(Binding);
  if (!Symbol.consume_front_insensitive("mpi_") || Symbol.empty() || Symbol.starts_with("T_"))
    return (Symbol.starts_with("T_") ? "MPI_" : "") + Symbol.str();
  return "MPI_" + Symbol.take_front().upper() + Symbol.drop_front().lower() + (IsLarge ? "_c" : "");
}

Figures shareOfFunction(const Path &Part) {
  Figures Share = Part.Own;
  Share.TotalNs = Part.FunctionTotalNs;
  Share.Metrics.keepFunctionShare(Part.IsRecursive);
  if (Part.IsRecursive) {
    Share.TotalSamples = 0;
    Share.TotalIsEstimated = false;
    Share.Cpu.TotalNs = Share.Cpu.TotalSamples = 0;
  } else if (Part.FunctionTotalNs < Part.Own.TotalNs) {
    // Even its own time may count at another path of the function, further out.
    Share.Cpu.TotalNs = static_cast<uint64_t>(static_cast<__uint128_t>(Share.Cpu.TotalNs) *
                                              Part.FunctionTotalNs / Part.Own.TotalNs);
  }
  return Share;
}

static bool takesLock(llvm::StringRef Symbol) {
  Symbol = Symbol.ltrim('_');
  return Symbol.starts_with("lll_lock_wait") ||
         ((Symbol.starts_with("pthread_") || Symbol.starts_with("mtx_")) &&
          Symbol.ends_with("lock"));
}

void markIdleThreads(llvm::MutableArrayRef<Thread> Threads,
                     llvm::function_ref<llvm::StringRef(FunctionId)> SymbolOf) {
  // A thread is idle if it ran for under 1% of its life, and under 5% as long as the busiest.
  constexpr uint64_t OfItsLife = 100;
  constexpr uint64_t OfTheBusiest = 20;
  uint64_t MostNs = 0;
  for (const Thread &One : Threads)
    MostNs = std::max(MostNs, One.Times.CpuNs);
  for (Thread &One : Threads) {
    uint64_t ForLocksNs = 0;
    for (const Path &Part : One.Paths)
      if (Part.Own.Cpu.BlockedNs != 0 && takesLock(SymbolOf(Part.Fn)))
        ForLocksNs += Part.Own.Cpu.BlockedNs;
    One.IsIdle = One.IsSampled && ForLocksNs <= One.Times.BlockedNs / 2 &&
                 One.Times.CpuNs < One.WallNs / OfItsLife &&
                 One.Times.CpuNs < MostNs / OfTheBusiest;
    for (Path &Part : One.Paths)
      Part.Own.Cpu.IdleNs = One.IsIdle ? Part.Own.Cpu.BlockedNs : 0;
  }
}

bool hasCpuTimes(const Profile &Whole) {
  return llvm::any_of(Whole.Processes, [](const Process &One) { return One.Samples.IsOn; });
}

std::vector<FunctionId> framesOf(llvm::ArrayRef<Path> Paths, PathId Id, size_t Most) {
  std::vector<FunctionId> Functions;
  for (; Id != 0 && Functions.size() < Most; Id = Paths[Id].Parent)
    Functions.push_back(Paths[Id].Fn);
  std::reverse(Functions.begin(), Functions.end());
  return Functions;
}

Catalog::Catalog() {
  Functions.push_back({intern(UnprobedName), intern(""), 0, /*IsNative=*/true});
  Sites.emplace_back();
}

std::optional<llvm::StringRef> Catalog::findString(llvm::StringRef Text) const {
  auto Found = Strings.find(Text);
  return Found != Strings.end() ? std::optional(Found->getKey()) : std::nullopt;
}

std::optional<FunctionId> Catalog::findFunction(const Function &New, bool OnePerSymbol) const {
  auto Found = FunctionIds.find(keyOf(New, OnePerSymbol));
  bool IsKnown = Found != FunctionIds.end() && !saysMore(New, Functions[Found->second]) &&
                 !addsGroups(New, Functions[Found->second]);
  return IsKnown ? std::optional(Found->second) : std::nullopt;
}

std::optional<SiteId> Catalog::findSite(const Site &New, uint32_t Position) const {
  auto Found = SiteIds.find(keyOf(New, Position));
  return Found != SiteIds.end() ? std::optional(Found->second) : std::nullopt;
}

void Catalog::adopt(llvm::StringSet<> &More) {
  for (auto *Entry : llvm::to_vector(llvm::make_pointer_range(More))) {
    More.remove(Entry);
    Strings.StringMap::insert(Entry);
  }
}

FunctionId Catalog::addFunction(const Function &New, bool OnePerSymbol) {
  auto [Entry, IsNew] = FunctionIds.try_emplace(keyOf(New, OnePerSymbol), Functions.size());
  if (IsNew)
    Functions.push_back(New);
  else if (Function &Known = Functions[Entry->second]; addsGroups(New, Known))
    Known.Groups = intern((Known.Groups + "," + New.Groups).str());
  else if (saysMore(New, Functions[Entry->second]))
    Functions[Entry->second] = New;
  return Entry->second;
}

void Catalog::place(FunctionId Id, llvm::StringRef File, uint32_t Line) {
  if (Function &Known = Functions[Id]; Id != Unprobed && Known.Line == 0 && Line != 0) {
    Known.File = File;
    Known.Line = Line;
  }
}

SiteId Catalog::addSite(const Site &New, uint32_t Position) {
  auto [Entry, IsNew] = SiteIds.try_emplace(keyOf(New, Position), Sites.size());
  if (IsNew)
    Sites.push_back(New);
  return Entry->second;
}

} // namespace tally::model
