// See openmp.h.

#include "driver/analysis/openmp.h"

#include "pass/shared/names/openmp_names.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <map>
#include <numeric>

namespace tally::analysis {
namespace {

using model::Construct;

/// A line stands for all inlined copies of a construct. Without one, each copy stands alone.
using PlaceKey = std::tuple<uint32_t, llvm::StringRef, model::SiteId, layout::OpenMpConstruct>;

PlaceKey keyOf(const model::Catalog &Code, const Construct &One) {
  const model::Site &From = Code.site(One.Place.From);
  return {From.Line, From.File, From.Line != 0 ? model::NoSite : One.Place.From, One.Is};
}

struct Gathering {
  ConstructRow Row;
  std::vector<uint64_t> WorkNs; // of the present process, by thread number
  std::map<PlaceKey, Gathering> Parts;

  void add(const Construct &One) {
    Row.Is = One.Is;
    Row.Place = One.Place;
    Row.Level = One.Level;
    Row.Sum += One.Sum;
    WorkNs.resize(std::max(WorkNs.size(), One.WorkNs.size()));
    for (size_t Member = 0; Member < One.WorkNs.size(); ++Member)
      WorkNs[Member] += One.WorkNs[Member];
  }
  void closeProcess() {
    for (size_t Member = 0; Member < WorkNs.size(); ++Member)
      Row.WorkNs += model::spreadOf(WorkNs[Member], static_cast<int32_t>(Member));
    WorkNs.clear();
  }
};

} // namespace

BodiesByPlace bodiesByPlace(const model::Profile &Whole) {
  BodiesByPlace Bodies;
  for (const FunctionRow &Row : sumFunctions(threadsOf(Whole))) {
    const model::Function &Fn = Whole.Code.function(Row.Fn);
    if (std::optional<Outlined> Part = outlinedPartOf(Fn.Symbol);
        Part && !Part->Owner.empty() && !Fn.IsRegion && Fn.Line != 0)
      Bodies.try_emplace({Fn.File, Fn.Line}, Row.Fn);
  }
  return Bodies;
}

double efficiencyOf(const ConstructRow &Row) {
  const model::TeamFigures &Sum = Row.Sum;
  uint64_t AllNs = std::accumulate(Sum.Ns.begin(), Sum.Ns.end(), Sum.JoinNs);
  double Share = AllNs == 0 ? 1 : static_cast<double>(Sum.workNs()) / static_cast<double>(AllNs);
  // A loop without a barrier of its own leaves its waiting to a later one.
  bool MayWaitLater = Row.Is != layout::OpenMpConstruct::Region &&
                      Sum.Ns[layout::OpenMpAtBarrier] == 0 && Row.WorkNs.Most != 0;
  return MayWaitLater ? std::min(Share, Row.WorkNs.Mean / static_cast<double>(Row.WorkNs.Most))
                      : Share;
}

std::vector<ConstructRow> sumParallelRegions(const model::Profile &Whole) {
  std::map<std::pair<PlaceKey, uint32_t>, Gathering> Regions;
  for (const model::Process &One : Whole.Processes) {
    if (!One.Teams)
      continue;
    std::vector<Gathering *> Rows;
    for (const Construct &Each : One.Teams->Constructs) {
      Rows.push_back(Each.Region == Construct::NoRegion
                         ? &Regions[{keyOf(Whole.Code, Each), Each.Level}]
                         : &Rows[Each.Region]->Parts[keyOf(Whole.Code, Each)]);
      Rows.back()->add(Each);
    }
    for (Gathering *Row : Rows)
      Row->closeProcess();
  }
  std::vector<ConstructRow> Rows;
  auto Bodies = bodiesByPlace(Whole);
  for (auto &[Key, Region] : Regions) {
    // An interval may hold neither an entry nor any time of it.
    if (Region.Row.Sum.Calls == 0 && Region.Row.Sum.WallNs == 0)
      continue;
    ConstructRow &Row = Rows.emplace_back(std::move(Region.Row));
    const model::Site &From = Whole.Code.site(Row.Place.From);
    if (auto Body = Bodies.find({From.File, From.Line}); Body != Bodies.end())
      Row.Body = Body->second;
    for (auto &[Place, Part] : Region.Parts)
      Row.Parts.push_back(std::move(Part.Row));
  }
  llvm::stable_sort(Rows, [](const auto &A, const auto &B) { return A.Sum.WallNs > B.Sum.WallNs; });
  return Rows;
}

Shown<ConstructRow> selectRegions(std::vector<ConstructRow> Rows, const Query &Wanted,
                                  model::Names &Names) {
  auto NameOf = [&](const ConstructRow &Row) {
    return Names.full(Row.Body != model::Unprobed ? Row.Body : Row.Place.Fn);
  };
  llvm::erase_if(Rows, [&](const ConstructRow &Row) {
    return !Wanted.keeps({NameOf(Row), Names.catalog().site(Row.Place.From).File});
  });
  auto PerCall = [](const ConstructRow &Row) {
    return Row.Sum.WallNs / std::max<uint64_t>(Row.Sum.Calls, 1);
  };
  llvm::stable_sort(Rows, [&](const ConstructRow &A, const ConstructRow &B) {
    if (Wanted.Sort == SortKey::Calls)
      return A.Sum.Calls > B.Sum.Calls;
    if (Wanted.Sort == SortKey::PerCall)
      return PerCall(A) > PerCall(B);
    return Wanted.Sort == SortKey::Name && NameOf(A) < NameOf(B);
  });
  return Wanted.keepTop(std::move(Rows));
}

uint32_t teamSizeOf(const model::Process &One) {
  uint32_t Size = 0;
  for (const Construct &Each :
       One.Teams ? llvm::ArrayRef(One.Teams->Constructs) : llvm::ArrayRef<Construct>())
    Size = std::max(Size, Each.Level == 1 ? Each.Sum.MostThreads : 0);
  return Size;
}

SerialTime sumSerialTime(const model::Profile &Whole) {
  SerialTime Result;
  llvm::MapVector<model::FunctionId, uint64_t> Times;
  for (const model::Process &One : Whole.Processes) {
    if (!One.Teams || One.Threads.empty())
      continue;
    ++Result.Processes;
    Result.WallNs += One.Teams->StartersWallNs;
    Result.Ns += One.Teams->SerialNs;
    Result.IdleNs += One.Teams->SerialNs * (std::max(teamSizeOf(One), 1U) - 1);
    for (auto [Fn, Ns] : One.Teams->SerialFunctions)
      Times[Fn] += Ns;
  }
  llvm::append_range(Result.Functions, Times);
  llvm::stable_sort(Result.Functions,
                    [](const auto &A, const auto &B) { return A.second > B.second; });
  return Result;
}

} // namespace tally::analysis
