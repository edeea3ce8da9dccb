// See slowest.h.

#include "driver/analysis/slowest.h"

#include "pass/shared/names/openmp_names.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <algorithm>

namespace tally::analysis {
namespace {

llvm::ArrayRef<model::Construct> constructsOf(const model::Process &One) {
  return One.Teams ? llvm::ArrayRef(One.Teams->Constructs) : llvm::ArrayRef<model::Construct>();
}

bool isOutermostRegion(const model::Construct &One) {
  return One.Is == layout::OpenMpConstruct::Region && One.Level == 1;
}

/// A stripped library's inner functions are known only by that library.
bool isInOpenMp(const model::Function &Fn) {
  return model::isOfOpenMpRuntime(Fn) ||
         ((Fn.Library.starts_with("libgomp.") || Fn.Library.starts_with("libomp.")) &&
          !Fn.Symbol.starts_with("omp_"));
}

/// Ranks wait for one another in these too, though no log shows it.
bool startsOrEndsMpi(const model::Function &Fn) {
  if (!model::isMpiCall(Fn))
    return false;
  std::string Name = model::mpiNameOf(Fn.Symbol);
  return Name == "MPI_Init" || Name == "MPI_Init_thread" || Name == "MPI_Finalize";
}

/// A process that was read a second time lacks what only all of them together tell.
const model::Process &asInProfile(const model::Profile &Whole, const model::Process &One) {
  auto Rank = llvm::partition_point(
      Whole.Ranks, [&](const model::Rank &Known) { return Known.Number < One.Rank; });
  return Rank != Whole.Ranks.end() && Whole.Processes[Rank->LastProcess].File == One.File
             ? Whole.Processes[Rank->LastProcess]
             : One;
}

} // namespace

SlowestTimes::SlowestTimes(const model::Profile &Whole)
    : Whole(Whole), Bodies(bodiesByPlace(Whole)) {
  for (const model::Process &One : Whole.Processes)
    for (const model::Construct &Each :
         llvm::make_filter_range(constructsOf(One), isOutermostRegion)) {
      const model::Site &From = Whole.Code.site(Each.Place.From);
      RegionPlaces.emplace(From.File, From.Line);
    }
  auto Least = std::min_element(
      Whole.Ranks.begin(), Whole.Ranks.end(),
      [](const model::Rank &A, const model::Rank &B) { return A.WaitingNs < B.WaitingNs; });
  if (Least != Whole.Ranks.end())
    LeastWaiting = &Whole.Processes[Least->LastProcess];
}

SlowestTimes::Times SlowestTimes::regionsOf(const model::Process &One) const {
  Times Result;
  for (const model::Construct &Each :
       llvm::make_filter_range(constructsOf(One), isOutermostRegion)) {
    const model::Site &From = Whole.Code.site(Each.Place.From);
    auto Body = Bodies.find({From.File, From.Line});
    uint64_t &Ns = Result[Body != Bodies.end() ? CodePart(Body->second, std::nullopt)
                                               : CodePart(Each.Place.Fn, From.Line)];
    // Several threads may have been in it at once.
    Ns = std::min(Ns + Each.Sum.WallNs, One.WallNs);
  }
  return Result;
}

bool SlowestTimes::isRegionsOwn(const model::Function &Fn) const {
  std::optional<Outlined> Part = Fn.IsRegion ? std::nullopt : outlinedPartOf(Fn.Symbol);
  if (!Part || RegionPlaces.empty())
    return false;
  return Fn.Line != 0 ? RegionPlaces.count({Fn.File, Fn.Line}) != 0
                      : Part->What.starts_with("parallel");
}

SlowestTimes::Times SlowestTimes::functionsOf(const model::Process &Of,
                                              const model::Thread &One) const {
  auto FunctionOf = [&](model::FunctionId Id) -> const model::Function & {
    return Whole.Code.function(Id);
  };
  std::vector<model::FunctionId> Answering = model::answeringFunctions(One, FunctionOf);
  llvm::DenseMap<model::FunctionId, uint64_t> Own;
  std::vector<model::FunctionId> Callers(One.Paths.size(), model::Unprobed); // outside OpenMP
  for (size_t Id = 1; Id < One.Paths.size(); ++Id) {
    const model::Path &Part = One.Paths[Id];
    bool IsOfRuntime = isInOpenMp(FunctionOf(Answering[Id]));
    Callers[Id] = IsOfRuntime ? Callers[Part.Parent] : Answering[Id];
    // Where OpenMP tells of no regions, the function that starts one answers for its waiting.
    if (Part.Own.SelfNs != 0 && (!IsOfRuntime || (!Of.Teams && One.Index == 0)))
      Own[Callers[Id]] += Part.Own.SelfNs;
  }
  Times Result;
  for (auto [Fn, Ns] : Own)
    if (!isRegionsOwn(FunctionOf(Fn)))
      Result[{Fn, std::nullopt}] = Ns;
  return Result;
}

void SlowestTimes::moveWaiting(const model::Process &Of, Times &Own) const {
  llvm::StringMap<uint64_t> WaitingNs;
  if (&Of != LeastWaiting) {
    for (const model::MpiSite &Site : Of.Mpi.Sites)
      WaitingNs[Site.Place.Operation] += Site.Sum.WaitingNs;
  } else {
    // What has no known cause stays with the call of MPI.
    for (const model::Delay &Each : Of.Mpi.Delays) {
      const model::Function &Late = Whole.Code.function(Each.Running.Fn);
      if (Each.Running.Fn == model::Unprobed || model::isOfOpenMpRuntime(Late) ||
          model::isMpiCall(Whole.Code.function(Each.Running.Callee)))
        continue;
      auto Body = isRegionsOwn(Late) ? Bodies.find({Late.File, Late.Line}) : Bodies.end();
      Own[{Body != Bodies.end() ? Body->second : Each.Running.Fn, std::nullopt}] += Each.Ns;
      WaitingNs[Of.Mpi.Sites[Each.Site].Place.Operation] += Each.Ns;
    }
  }
  for (auto &[Part, Ns] : Own)
    if (const model::Function &Fn = Whole.Code.function(Part.first); model::isMpiCall(Fn))
      Ns -= std::min(Ns, WaitingNs.lookup(model::mpiNameOf(Fn.Symbol)));
}

void SlowestTimes::addThread(const model::Process &Of, const model::Thread &One) {
  if (model::isMpiHelper(Of, One) ||
      (One.Index != 0 && One.IsIdle && One.OverheadNs == 0 && !Of.Teams))
    return;
  const model::Process &Known = asInProfile(Whole, Of);
  Times Own = functionsOf(Of, One);
  if (One.Index == 0)
    for (auto [Region, Ns] : regionsOf(Known))
      Own[Region] += Ns;
  moveWaiting(Known, Own);
  for (auto [Part, Ns] : Own) {
    if (startsOrEndsMpi(Whole.Code.function(Part.first))) {
      uint64_t &Least = Shortest.try_emplace(Part, Ns).first->second;
      Least = std::min(Least, Ns);
    } else {
      Slowest[Part] = std::max(Slowest[Part], Ns);
    }
  }
}

std::map<CodePart, uint64_t> SlowestTimes::result() const {
  Times All = Slowest;
  All.insert(Shortest.begin(), Shortest.end());
  return All;
}

} // namespace tally::analysis
