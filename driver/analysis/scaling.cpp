// See scaling.h.

#include "driver/analysis/scaling.h"

#include "driver/analysis/matching.h"
#include "driver/analysis/openmp.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::analysis {
namespace {

/// A function has stopped scaling when it is below this efficiency, and loses this share of the
/// run.
constexpr double PoorEfficiency = 0.8;
constexpr double NotableShare = 0.02;

/// Where there is no OpenMP to say so, a thread that only waits is none of the workers.
uint32_t threadsOf(const model::Process &One) {
  if (uint32_t Team = teamSizeOf(One))
    return Team;
  auto Count = llvm::count_if(One.Threads, [&](const model::Thread &Member) {
    return !Member.IsIdle && !model::isMpiHelper(One, Member);
  });
  return static_cast<uint32_t>(Count);
}

FunctionsOf functionsIn(const ScaledRun &Run) {
  FunctionsOf Result{Run.Whole.Code, {}};
  for (const auto &[Part, Ns] : Run.SlowestNs)
    if (Result.Ids.empty() || Result.Ids.back() != Part.first)
      Result.Ids.push_back(Part.first);
  return Result;
}

} // namespace

ScaledRun::ScaledRun(const model::Profile &Whole)
    : Whole(Whole), Ranks(std::max<uint32_t>(Whole.Ranks.size(), 1)) {
  for (const model::Process &One : Whole.Processes) {
    if (One.Rank < 0 && !Whole.Ranks.empty())
      continue;
    Threads = std::max(Threads, threadsOf(One));
    WallNs = std::max(WallNs, One.WallNs - std::min(One.PausedNs, One.WallNs));
  }
}

double Scaling::idealNs(uint64_t BaselineNs, size_t Run) const {
  double Growth =
      static_cast<double>(Runs[Run]->workers()) / static_cast<double>(Runs.front()->workers());
  return static_cast<double>(BaselineNs) / (IsWeak ? 1 : Growth);
}

std::optional<double> Scaling::efficiency(uint64_t BaselineNs, uint64_t Ns, size_t Run) const {
  if (BaselineNs == 0 || Ns == 0)
    return std::nullopt;
  return idealNs(BaselineNs, Run) / static_cast<double>(Ns);
}

std::vector<ScaledFunction> Scaling::functions() const {
  std::vector<ScaledFunction> Rows;
  // Each run is matched with the next larger one, since the runs may be of different builds.
  std::map<CodePart, size_t> RowsOfLarger;
  for (size_t Run = Runs.size(); Run-- > 0;) {
    FunctionsOf Own = functionsIn(*Runs[Run]);
    llvm::DenseMap<model::FunctionId, model::FunctionId> InLarger;
    if (Run + 1 < Runs.size())
      InLarger = matchFunctions(Own, functionsIn(*Runs[Run + 1]));
    std::map<CodePart, size_t> OwnRows;
    for (const auto &[Part, Ns] : Runs[Run]->SlowestNs) {
      auto Match = InLarger.find(Part.first);
      auto Known = Match != InLarger.end() ? RowsOfLarger.find({Match->second, Part.second})
                                           : RowsOfLarger.end();
      size_t Row = Known != RowsOfLarger.end() ? Known->second : Rows.size();
      if (Row == Rows.size())
        Rows.push_back({Part, Run, std::vector<uint64_t>(Runs.size()), 0, std::nullopt});
      Rows[Row].Ns[Run] = Ns;
      OwnRows[Part] = Row;
    }
    RowsOfLarger = std::move(OwnRows);
  }
  for (ScaledFunction &Row : Rows)
    for (size_t Run = 1; Run < Runs.size(); ++Run) {
      auto Ns = static_cast<double>(Row.Ns[Run]);
      Row.LostNs = Ns - idealNs(Row.Ns.front(), Run);
      bool IsPoor = Row.LostNs > (1 - PoorEfficiency) * Ns &&
                    Row.LostNs > NotableShare * static_cast<double>(Runs[Run]->WallNs);
      // One that recovers in a larger run has only met noise.
      Row.StopsAt = IsPoor ? std::optional(Row.StopsAt.value_or(Run)) : std::nullopt;
    }
  llvm::stable_sort(Rows, [](const ScaledFunction &A, const ScaledFunction &B) {
    return std::pair(A.StopsAt.value_or(SIZE_MAX), -A.LostNs) <
           std::pair(B.StopsAt.value_or(SIZE_MAX), -B.LostNs);
  });
  return Rows;
}

} // namespace tally::analysis
