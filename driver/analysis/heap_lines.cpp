// See heap_lines.h.

#include "driver/analysis/heap_lines.h"

#include "driver/analysis/memory.h"
#include "driver/support/text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace tally::analysis {
namespace {

using llvm::StringRef;
using model::FunctionId;
using model::PathId;

/// What is allocated in a function and below it.
struct Below {
  uint64_t Allocations = 0;
  uint64_t Bytes = 0;
};

struct Behaviour {
  uint64_t Calls = 0;
  uint64_t Allocations = 0;
  llvm::SmallDenseMap<FunctionId, Below, 2> ByCaller;
};

/// The C++ library's containers and allocators. Its ways to call a user's function may have that
/// function inlined.
bool isOfStandardLibrary(StringRef Name) {
  return Name.starts_with("operator new") ||
         ((Name.starts_with("std::") || Name.starts_with("__gnu_cxx::")) &&
          !Name.contains("invoke") && !Name.contains("_M_run") && !Name.contains("operator()"));
}

bool takesSizeFromCallers(const Behaviour &Seen) {
  std::set<uint64_t> MeanSizes;
  for (const auto &[Caller, Sum] : Seen.ByCaller)
    MeanSizes.insert(Sum.Bytes / Sum.Allocations);
  return MeanSizes.size() > 1;
}

/// A wrapper allocates at most once for each call. Beyond that, either its name says so, or it
/// allocates at every call and its callers decide how much.
bool isWrapper(StringRef Name, const Behaviour &Seen) {
  StringRef Last = Name.contains("::") ? Name.rsplit("::").second : Name;
  bool IsNamedSo = Last.contains_insensitive("alloc") || Last.ends_with_insensitive("dup");
  return isOfStandardLibrary(Name) || (IsNamedSo && Seen.Allocations <= Seen.Calls) ||
         (Seen.Allocations == Seen.Calls && takesSizeFromCallers(Seen));
}

llvm::DenseSet<FunctionId> findWrappers(Threads Scope, model::Names &Names) {
  llvm::DenseMap<FunctionId, Behaviour> Functions;
  for (const model::Thread *Thread : Scope) {
    std::vector<Below> Sums(Thread->Paths.size());
    for (size_t Id = Sums.size(); Id-- > 1;) {
      const model::Path &Path = Thread->Paths[Id];
      // A pool's blocks are one for each call, and the chunks that it takes for them are not.
      bool IsPool = llvm::any_of(Path.Own.Heap.Lines, [](const auto &One) { return One.IsPool; });
      Below Sum = IsPool ? Below() : Sums[Id];
      for (const model::HeapLine &One : Path.Own.Heap.Lines)
        if (One.IsPool == IsPool)
          Sum = {Sum.Allocations + One.Sum.Allocations, Sum.Bytes + One.Sum.Bytes};
      Sums[Path.Parent].Allocations += Sum.Allocations;
      Sums[Path.Parent].Bytes += Sum.Bytes;
      if (Sum.Allocations == 0)
        continue;
      Behaviour &Seen = Functions[Path.Fn];
      Seen.Calls += Path.Own.Calls;
      Seen.Allocations += Sum.Allocations;
      Below &FromCaller = Seen.ByCaller[Thread->Paths[Path.Parent].Fn];
      FromCaller = {std::max<uint64_t>(FromCaller.Allocations + Sum.Allocations, 1),
                    FromCaller.Bytes + Sum.Bytes};
    }
  }
  llvm::DenseSet<FunctionId> Wrappers;
  for (const auto &[Fn, Seen] : Functions)
    if (!Names.catalog().function(Fn).IsRegion && isWrapper(Names.brief(Fn), Seen))
      Wrappers.insert(Fn);
  return Wrappers;
}

using RowKey = std::tuple<FunctionId, StringRef, std::vector<uint32_t>, FunctionId, bool>;

void addThread(const model::Thread &Thread, const llvm::DenseSet<FunctionId> &Wrappers,
               const model::Catalog &Code, std::map<RowKey, model::HeapCounts> &Rows) {
  // For each path, the outermost of the wrappers that it ends in, or 0. A callback from code
  // without probes has no line to be charged to.
  std::vector<PathId> Outermost(Thread.Paths.size());
  for (PathId Id = 1; Id < Outermost.size(); ++Id) {
    const model::Path &Path = Thread.Paths[Id];
    if (Wrappers.contains(Path.Fn) && !Code.function(Thread.Paths[Path.Parent].Fn).IsNative)
      Outermost[Id] = Outermost[Path.Parent] != 0 ? Outermost[Path.Parent] : Id;
  }
  llvm::DenseMap<PathId, std::pair<StringRef, std::vector<uint32_t>>> Entries;
  for (const model::Call &Made : Thread.Calls) {
    const model::Site &Site = Code.site(Made.From);
    if (Outermost[Made.Callee] != Made.Callee || Made.Caller != Thread.Paths[Made.Callee].Parent ||
        Site.Line == 0)
      continue;
    auto &[File, Lines] = Entries[Made.Callee];
    File = Lines.empty() ? Site.File : File;
    if (auto Place = llvm::lower_bound(Lines, Site.Line);
        File == Site.File && (Place == Lines.end() || *Place != Site.Line))
      Lines.insert(Place, Site.Line);
  }
  for (PathId Id = 0; Id < Outermost.size(); ++Id) {
    const model::Path &Wrapper = Thread.Paths[Outermost[Id]];
    for (const model::HeapLine &One : Thread.Paths[Id].Own.Heap.Lines) {
      auto [File, Lines] = Entries.lookup(Outermost[Id]);
      if (Outermost[Id] != 0)
        Rows[{Thread.Paths[Wrapper.Parent].Fn, File, Lines, Wrapper.Fn, One.IsPool}] += One.Sum;
      else
        Rows[{Thread.Paths[Id].Fn, One.File, std::vector<uint32_t>(One.Line != 0 ? 1 : 0, One.Line),
              model::Unprobed, One.IsPool}] += One.Sum;
    }
  }
}

} // namespace

std::vector<HeapLineRow> sumHeapLines(Threads Scope, model::Names &Names) {
  llvm::DenseSet<FunctionId> Wrappers = findWrappers(Scope, Names);
  std::map<RowKey, model::HeapCounts> Sums;
  for (const model::Thread *Thread : Scope)
    addThread(*Thread, Wrappers, Names.catalog(), Sums);
  std::vector<HeapLineRow> Rows;
  for (const auto &[Key, Sum] : Sums) {
    const auto &[Fn, File, Lines, Through, IsPool] = Key;
    if (Sum.Allocations != 0)
      Rows.push_back({Fn, File, Lines, Through, IsPool, Sum});
  }
  return Rows;
}

void addNoteOnHeap(const model::Profile &Whole, std::vector<std::string> &Notes) {
  // Each block costs its allocator a little, and each process has some anonymous memory anyway.
  constexpr uint64_t BytesPerBlock = 24;
  constexpr uint64_t BytesPerProcess = uint64_t{4} << 20;
  using layout::PageKind;
  uint64_t Anonymous = 0;
  uint64_t Allowance = 0;
  for (const model::Process &One : Whole.Processes) {
    if (!One.Heap.IsOn || !One.Covers.isWhole() || !Whole.OnlyThreads.empty())
      return;
    for (PageKind Kind : {PageKind::Heap, PageKind::Anonymous, PageKind::Unsorted})
      Anonymous += One.Resident.Pages[static_cast<size_t>(Kind)];
    Allowance += BytesPerProcess;
  }
  model::HeapFigures Sum = sumHeap(threadsOf(Whole));
  uint64_t Accounted = std::max(Sum.PeakBytes, Sum.LiveBytes);
  uint64_t Explained = Accounted + (Sum.LiveBlocks * BytesPerBlock);
  if (Anonymous > Explained + std::max(Explained, Allowance))
    Notes.push_back(
        "The accounted heap, " + bytesText(Accounted) + " at its peak, explains little of the " +
        bytesText(Anonymous) +
        " of anonymous memory. The rest came from mmap or from an allocator that Tally does not "
        "see, is free inside the allocator, or was inherited by a fork. TALLY_ALLOCATED and "
        "TALLY_FREED tell of a pool's blocks.");
}

} // namespace tally::analysis
