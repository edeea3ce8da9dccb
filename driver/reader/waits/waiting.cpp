// See waiting.h. A site's time is exact, and the logs have only some of its calls. Those calls have
// the waiting that was measured, and the rest of the time is taken to divide as the sample does.

#include "driver/reader/waits/waiting.h"

#include "driver/reader/waits/operations.h"
#include "driver/reader/waits/partners.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::reader {
namespace {

/// A rank keeps this many delays, so that a job's memory grows no faster than its ranks.
constexpr size_t MostDelays = 64;

/// Some calls' time, and the waiting in it.
struct Times {
  double Ns = 0;
  double WaitNs = 0;

  void add(const Times &Call, double Weight = 1) {
    Ns += Weight * Call.Ns;
    WaitNs += Weight * Call.WaitNs;
  }
};

struct SiteSums {
  Times Measured;
  Times Sample;  // the calls that are not in the log, as those that are stand for them
  Times Partial; // those of which only some partners are known
  double UnmatchedNs = 0;
  double UnsureNs = 0;
  double BlamedNs = 0;

  double shareOfRest() const {
    for (const Times &Known : {Sample, Measured, Partial})
      if (Known.Ns > 0)
        return Known.WaitNs / Known.Ns;
    return 0;
  }
};

class RankWaiting {
public:
  RankWaiting(llvm::ArrayRef<model::Process> All, model::Process &One,
              llvm::ArrayRef<Partner> Partners)
      : All(All), One(One), Log(*One.Mpi.Log), Partners(Partners), Sums(One.Mpi.Sites.size()) {}

  void settle() {
    llvm::ArrayRef<model::Arrival> Rest = Log.Arrivals;
    while (!Rest.empty()) {
      auto OfCall = Rest.take_while([&](const model::Arrival &Next) {
        return Next.EndTicks == Rest.front().EndTicks && Next.Site == Rest.front().Site;
      });
      if (OfCall.front().Awaited != 0 && isCovered(OfCall.front()))
        addCall(OfCall);
      Rest = Rest.drop_front(OfCall.size());
    }
    for (auto [Site, Sum] : llvm::zip(One.Mpi.Sites, Sums))
      if (waitsOf(Site.Place.Operation) != layout::MpiWaitsFor::Nobody)
        settleSite(Sum, Site.Sum);
    keepDelays();
  }

private:
  double toNs(uint64_t Ticks) const { return static_cast<double>(Ticks) * Log.NsPerTick; }

  /// The log is of the whole run, even where the figures are of an interval.
  bool isCovered(const model::Arrival &Own) const {
    double EndNs = toNs(Own.EndTicks - Log.ProcessStartTicks);
    return One.Covers.isWhole() || (EndNs > static_cast<double>(One.Covers.FromNs) &&
                                    EndNs <= static_cast<double>(One.Covers.FromNs + One.WallNs));
  }

  void addCall(llvm::ArrayRef<model::Arrival> Arrivals) {
    const model::Arrival &First = Arrivals.front();
    const Partner *Last = nullptr;
    size_t Matched = 0;
    float Weight = 1;
    for (const model::Arrival &Own : Arrivals) {
      const Partner &Other = Partners[&Own - Log.Arrivals.data()];
      if (Other.Process == Partner::Unknown)
        continue;
      ++Matched;
      Weight = std::max(Weight, Own.Weight);
      Last = !Last || Other.WaitNs > Last->WaitNs ? &Other : Last;
    }
    SiteSums &Sum = Sums[First.Site];
    Times Call = {toNs(First.EndTicks - First.StartTicks), 0};
    Call.WaitNs = Last ? std::min<double>(Last->WaitNs, Call.Ns) : 0;
    // Where the known partners explain nearly all of a call, the others can change little.
    constexpr double NearlyAll = 0.9;
    bool IsWhole = Matched >= First.Awaited;
    if (Last && (IsWhole || Call.WaitNs > NearlyAll * Call.Ns)) {
      Sum.Measured.add(Call);
      Sum.Sample.add(Call, IsWhole ? Weight - 1 : 0);
      Sum.UnsureNs += Last->IsUnsure ? Call.Ns : 0;
    } else {
      Sum.UnmatchedNs += Call.Ns;
      Sum.Partial.add(Call, Last ? Weight : 0);
    }
    if (Call.WaitNs > 0)
      blame(First.Site, *Last, Call.WaitNs, Weight);
  }

  /// The wait is shared among what the late rank was seen to run in the windows that it spans.
  void blame(uint32_t Site, const Partner &Late, double WaitNs, double Weight) {
    const model::Process &Other = All[Late.Process];
    const model::Arrival &Its = Other.Mpi.Log->Arrivals[Late.Arrival];
    auto Gap = static_cast<uint64_t>(Its.GapNs);
    std::array<double, layout::ArrivalWindows> Overlaps = {};
    double Seen = 0;
    for (size_t Window = 0; Window < Overlaps.size(); ++Window) {
      double From = std::min(WaitNs, static_cast<double>(layout::windowStart(Gap, Window)));
      double To = std::min(WaitNs, static_cast<double>(layout::windowStart(Gap, Window + 1)));
      Seen += Overlaps[Window] = Its.Running[Window] != 0 ? From - To : 0;
    }
    Sums[Site].BlamedNs += WaitNs * Weight;
    if (Seen == 0)
      Blame[{Site, Other.Rank, 0, 0}] += WaitNs * Weight;
    for (size_t Window = 0; Window < Overlaps.size(); ++Window)
      if (auto [Fn, Callee] = Other.Mpi.Log->Activities[Its.Running[Window]]; Overlaps[Window] > 0)
        Blame[{Site, Other.Rank, Fn, Callee}] += WaitNs * Weight * Overlaps[Window] / Seen;
  }

  void settleSite(const SiteSums &Sum, model::MpiFigures &Into) const {
    auto Ns = static_cast<double>(Into.Ns);
    // A series of polls lasts longer than its calls do.
    double Scale = Sum.Measured.Ns > Ns ? Ns / Sum.Measured.Ns : 1;
    double RestNs = std::max(Ns - Sum.Measured.Ns, 0.0);
    double LikeSampleNs = Log.IsSample ? RestNs : std::min(RestNs, Sum.UnmatchedNs);
    double WaitNs = (Scale * Sum.Measured.WaitNs) + (LikeSampleNs * Sum.shareOfRest());
    Into.WaitingNs = std::min(static_cast<uint64_t>(WaitNs), Into.Ns);
    Into.UnmeasuredNs = std::min(static_cast<uint64_t>(RestNs + Sum.UnsureNs), Into.Ns);
  }

  void keepDelays() {
    std::vector<model::Delay> Delays;
    for (const auto &[Key, Ns] : Blame) {
      auto [Site, Rank, Fn, Callee] = Key;
      auto WaitingNs = static_cast<double>(One.Mpi.Sites[Site].Sum.WaitingNs);
      if (auto Share = static_cast<uint64_t>(WaitingNs * Ns / Sums[Site].BlamedNs))
        Delays.push_back({Site, Rank, {Fn, Callee}, Share});
    }
    llvm::stable_sort(Delays, [](const auto &A, const auto &B) { return A.Ns > B.Ns; });
    One.Mpi.Delays = llvm::ArrayRef(Delays).take_front(MostDelays).vec();
  }

  llvm::ArrayRef<model::Process> All;
  model::Process &One;
  const model::ArrivalLog &Log;
  llvm::ArrayRef<Partner> Partners;
  std::vector<SiteSums> Sums; // by site
  std::map<std::tuple<uint32_t, int32_t, uint32_t, uint32_t>, double> Blame;
};

} // namespace

void settleWaiting(model::Profile &Whole) {
  std::vector<std::vector<Partner>> Partners = findPartners(Whole.Processes);
  for (auto [One, Own] : llvm::zip(Whole.Processes, Partners))
    if (One.Mpi.Log)
      RankWaiting(Whole.Processes, One, Own).settle();
  for (model::Process &One : Whole.Processes) {
    One.Mpi.Log.reset();
    auto Rank = llvm::partition_point(
        Whole.Ranks, [&](const model::Rank &Known) { return Known.Number < One.Rank; });
    if (One.Rank < 0 || Rank == Whole.Ranks.end())
      continue;
    for (const model::MpiSite &Site : One.Mpi.Sites) {
      Rank->WaitingNs += Site.Sum.WaitingNs;
      Rank->UnmeasuredNs += Site.Sum.UnmeasuredNs;
    }
    // Several of its threads may wait at once.
    Rank->WaitingNs = std::min(Rank->WaitingNs, Rank->ActiveNs - Rank->WorkNs);
  }
}

} // namespace tally::reader
