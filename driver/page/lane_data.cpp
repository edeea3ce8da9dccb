// Processes and threads side by side, each as a lane. The more lanes, the less each one holds.

#include "driver/page/data.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::page {
namespace {

using analysis::FunctionRow;
using model::FunctionSpread;

constexpr size_t MostThreads = 4096;
constexpr size_t MostFigures = 100'000; // of lanes times compared functions
constexpr size_t FewestCompared = 8;    // those that have a colour
constexpr size_t MostCompared = 200;
constexpr size_t MostLanesWithPaths = 256;
constexpr size_t MostPaths = 200'000; // of all threads

struct Lane {
  std::string Label;
  std::string Host;
  std::string Ended;
  uint64_t PeakRssBytes = 0;
  uint64_t ThreadCount = 0;
  uint64_t WallNs = 0;
  uint64_t IdleNs = 0; // the part of WallNs in which idle threads were blocked
  uint64_t Calls = 0;
  uint64_t Entries = 0;                       // with callbacks
  std::vector<FunctionRow> Compared;          // in the level's order
  std::vector<const model::Thread *> Threads; // only if the level has paths
};

uint64_t busyNsOf(const FunctionRow &Row) {
  return Row.Sum.SelfNs - std::min(Row.Sum.SelfNs, Row.Sum.Cpu.IdleNs);
}

class Level {
public:
  Level(const Report &Subject, size_t Size, size_t MostLanes, llvm::ArrayRef<FunctionRow> Heaviest)
      : Subject(Subject), Size(Size), MostLanes(MostLanes) {
    size_t Shown = std::clamp<size_t>(Size, 1, MostLanes);
    for (const FunctionRow &Row :
         Heaviest.take_front(std::clamp(MostFigures / Shown, FewestCompared, MostCompared))) {
      Positions[Row.Fn] = Blank.size();
      Blank.push_back({Row.Fn, {}, {}});
    }
    size_t Paths = 0;
    for (const model::Thread *Thread : Subject.AllThreads)
      Paths += Thread->Paths.size();
    HasPaths = Size <= MostLanesWithPaths && Paths <= MostPaths && Subject.Whole.Pools.empty();
  }

  bool isFull() const { return Lanes.size() == MostLanes; }

  Lane &startLane(llvm::StringRef Label, const model::Process &Of) {
    Lane &New = Lanes.emplace_back();
    New.Label = Label;
    New.Host = Of.Host;
    New.Compared = Blank;
    return New;
  }

  /// To the last lane.
  void add(const model::Thread &Thread, llvm::ArrayRef<FunctionRow> Rows) {
    Lane &Last = Lanes.back();
    Last.ThreadCount += Thread.Members;
    Last.WallNs += analysis::wallNsOf(&Thread);
    for (const FunctionRow &Row : Rows) {
      Last.Calls += analysis::totalOf(Row.Made);
      Last.IdleNs += Row.Sum.Cpu.IdleNs;
      Last.Entries += Row.Sum.Calls;
      if (auto Found = Positions.find(Row.Fn); Found != Positions.end())
        Last.Compared[Found->second].Sum += Row.Sum;
    }
    if (HasPaths)
      Last.Threads.push_back(&Thread);
  }

  /// For ranks it writes the spreads of the text report, which compare only ranks of the same
  /// program.
  void write(const char *Title, const char *One, bool AreRanks, JsonWriter &Json) const {
    // One lane is worth a section only if it is a part of the run.
    if (Lanes.empty() || (Lanes.size() == 1 && Subject.Whole.Processes.size() == 1))
      return;
    Json.object([&] {
      Json.put({{"title", Title}, {"one", One}, {"omitted", Size - Lanes.size()}});
      Json.putRows("lanes", Lanes, [&](JsonWriter &, const Lane &Each) { writeLane(Each, Json); });
      if (AreRanks)
        writeSpreads(Subject.Whole.Spreads, Json,
                     [](int32_t Rank) { return "rank " + std::to_string(Rank); });
      else
        writeSpreads(spreads(), Json, [&](int32_t Index) { return Lanes[Index].Label; });
    });
  }

private:
  void writeLane(const Lane &One, JsonWriter &Json) const {
    Json.put({{"label", printable(One.Label)},
              {"host", printable(One.Host)},
              {"ended", One.Ended},
              {"peak_rss_bytes", One.PeakRssBytes},
              {"threads", One.ThreadCount},
              {"wall_ns", One.WallNs},
              {"idle_ns", One.IdleNs},
              {"calls", render::nullUnless(Subject.HasCounts, One.Calls)},
              {"entries", One.Entries}});
    putColumns(Json, "functions", One.Compared, [](Columns &Out, const FunctionRow &Row) {
      Out.put("id", Row.Fn);
      Out.putFigures(Row.Sum);
    });
    if (HasPaths)
      writePaths(One.Threads, Json);
  }

  std::vector<FunctionSpread> spreads() const {
    std::vector<FunctionSpread> All(Blank.size());
    for (size_t Index = 0; Index < Lanes.size(); ++Index) {
      for (const auto &[Spread, Row] : llvm::zip(All, Lanes[Index].Compared)) {
        Spread.Fn = Row.Fn;
        Spread.SelfNs += model::spreadOf(Row.Sum.SelfNs, static_cast<int32_t>(Index));
        Spread.Calls += model::spreadOf(Row.Sum.Calls, static_cast<int32_t>(Index));
        Spread.SelfIsEstimated |= Row.Sum.SelfIsEstimated;
      }
    }
    return All;
  }

  void writeSpreads(const std::vector<FunctionSpread> &Rows, JsonWriter &Json,
                    llvm::function_ref<std::string(int32_t)> LabelOf) const {
    bool IsTimed = analysis::anyIsTimed(Subject.AllThreads);
    putColumns(Json, "balance", Rows, [&](Columns &Out, const FunctionSpread &One) {
      const model::Spread &Values = IsTimed ? One.SelfNs : One.Calls;
      Out.put({{"fn", One.Fn},
               {"least", Values.Least},
               {"mean", wording::rounded(Values.Mean)},
               {"most", Values.Most},
               {"least_in", LabelOf(Values.LeastRank)},
               {"most_in", LabelOf(Values.MostRank)},
               {"imbalance", model::imbalanceOf(Values)},
               {"estimated", One.SelfIsEstimated}});
    });
  }

  const Report &Subject;
  size_t Size;
  size_t MostLanes;
  bool HasPaths = false;
  std::vector<FunctionRow> Blank;
  llvm::DenseMap<model::FunctionId, size_t> Positions;
  std::vector<Lane> Lanes;
};

} // namespace

void writeLanes(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  const model::Profile &Whole = Subject.Whole;
  std::vector<FunctionRow> Heaviest = Subject.Select.functions(Subject.AllThreads).Rows;
  // profile.js gives out the colours in the same order.
  llvm::stable_sort(Heaviest, [](const FunctionRow &A, const FunctionRow &B) {
    return busyNsOf(A) > busyNsOf(B);
  });
  bool AreRanks = Whole.Ranks.size() > 1;
  // The children of ranks are no ranks, and have a level of their own.
  size_t RankCount =
      !AreRanks ? 0 : llvm::count_if(Whole.Processes, [](auto &One) { return One.Rank >= 0; });
  Level Ranks(Subject, RankCount, SIZE_MAX, Heaviest);
  Level Others(Subject, Whole.Processes.size() - RankCount, SIZE_MAX, Heaviest);
  size_t ThreadCount = analysis::threadRecordsOf(Whole);
  Level Threads(Subject, ThreadCount, MostThreads, Heaviest);
  bool ShowsThreads = ThreadCount > Whole.Processes.size();
  Subject.forEachThread([&](const model::Process &Process, const model::Thread &Thread) {
    std::vector<FunctionRow> Rows = analysis::sumFunctions(&Thread);
    Level &Processes = AreRanks && Process.Rank >= 0 ? Ranks : Others;
    if (&Thread == &Process.Threads.front()) {
      Lane &New = Processes.startLane(labelOf(Process), Process);
      New.Ended = render::keywordOf(Process.Ended);
      New.PeakRssBytes = Process.Resident.PeakRssBytes;
    }
    Processes.add(Thread, Rows);
    if (ShowsThreads && !Threads.isFull()) {
      Threads.startLane(labelOf(Whole, Process, render::labelOf(Thread)), Process);
      Threads.add(Thread, Rows);
    }
  });
  Json.attributeArray("levels", [&] {
    Ranks.write("Ranks", "rank", /*AreRanks=*/true, Json);
    Others.write(AreRanks ? "Children" : "Processes", "process", /*AreRanks=*/false, Json);
    Threads.write("Threads", "thread", /*AreRanks=*/false, Json);
  });
}

} // namespace tally::page
