// Processes and threads side by side, each as a lane. The more lanes there are, the less each
// holds.

#include "driver/page/data.h"
#include "driver/views/page.h"
#include "driver/views/wording.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace tally::page {
namespace {

using analysis::FunctionRow;

constexpr size_t MostThreads = 4096;
constexpr size_t MostFigures = 100'000; // of lanes times compared functions
constexpr size_t FewestCompared = 8;    // those that have a colour
constexpr size_t MostCompared = 200;
constexpr size_t MostLanesWithPaths = 256;
constexpr size_t MostPaths = 200'000; // of all lanes of a level

struct Lane {
  std::string Label;
  const model::Process *Of;
  std::vector<const model::Thread *> Threads;
};

struct Level {
  const char *Title;
  const char *One;
  bool IsOfProcesses;
  std::vector<Lane> Lanes;
  size_t Omitted = 0;
};

/// By rank, and then those that have none.
std::vector<const model::Process *> inOrder(const model::Profile &Whole) {
  std::vector<const model::Process *> Processes;
  for (const model::Process &Process : Whole.Processes)
    Processes.push_back(&Process);
  llvm::stable_sort(Processes, [](const model::Process *A, const model::Process *B) {
    return static_cast<uint32_t>(A->Rank) < static_cast<uint32_t>(B->Rank);
  });
  return Processes;
}

Level processLevel(llvm::ArrayRef<const model::Process *> Processes) {
  Level Result = Processes.front()->Rank >= 0 ? Level{"Ranks", "rank", true, {}}
                                              : Level{"Processes", "process", true, {}};
  for (const model::Process *Process : Processes) {
    Result.Lanes.push_back({labelOf(*Process), Process, {}});
    for (const model::Thread &Thread : Process->Threads)
      Result.Lanes.back().Threads.push_back(&Thread);
  }
  return Result;
}

Level threadLevel(llvm::ArrayRef<const model::Process *> Processes) {
  Level Result{"Threads", "thread", false, {}};
  for (const model::Process *Process : Processes) {
    std::string Prefix = Processes.size() > 1 ? labelOf(*Process) + ", " : "";
    for (const model::Thread &Thread : Process->Threads) {
      if (Result.Lanes.size() < MostThreads)
        Result.Lanes.push_back({Prefix + views::labelOf(Thread), Process, {&Thread}});
      else
        ++Result.Omitted;
    }
  }
  return Result;
}

bool hasRoomForPaths(const Level &Whole) {
  size_t Paths = 0;
  for (const Lane &One : Whole.Lanes)
    for (const model::Thread *Thread : One.Threads)
      Paths += Thread->Paths.size();
  return Whole.Lanes.size() <= MostLanesWithPaths && Paths <= MostPaths;
}

void writeLane(const Lane &One, const llvm::DenseSet<model::FunctionId> &Compared, OStream &Json) {
  std::vector<FunctionRow> Rows = analysis::sumFunctions(One.Threads);
  uint64_t Entries = 0;
  for (const FunctionRow &Row : Rows)
    Entries += Row.Sum.Calls;
  llvm::erase_if(Rows, [&](const FunctionRow &Row) { return !Compared.contains(Row.Fn); });
  Json.attribute("label", printable(One.Label));
  Json.attribute("host", printable(One.Of->Host));
  Json.attribute("wall_ns", analysis::wallNsOf(One.Threads));
  Json.attribute("calls", analysis::totalOf(analysis::sumKinds(One.Threads)));
  Json.attribute("entries", Entries);
  Columns(Json, "functions", Rows).add("id", &FunctionRow::Fn).addFigures(&FunctionRow::Sum);
}

void writeLevel(const Report &Subject, const Level &Whole, llvm::ArrayRef<FunctionRow> Heaviest,
                OStream &Json) {
  size_t Count = std::clamp(MostFigures / Whole.Lanes.size(), FewestCompared, MostCompared);
  llvm::DenseSet<model::FunctionId> Compared;
  Json.attribute("title", Whole.Title);
  Json.attribute("one", Whole.One);
  Json.attribute("omitted", uint64_t{Whole.Omitted});
  Json.attributeArray("compared", [&] {
    for (const FunctionRow &Row : Heaviest.take_front(Count)) {
      Compared.insert(Row.Fn);
      Json.value(Row.Fn);
    }
  });
  bool HasPaths = hasRoomForPaths(Whole);
  Json.attributeArray("lanes", [&] {
    for (const Lane &One : Whole.Lanes)
      Json.object([&] {
        writeLane(One, Compared, Json);
        if (Whole.IsOfProcesses) {
          Json.attribute("ended", views::keywordOf(One.Of->Ended));
          Json.attribute("peak_rss_bytes", One.Of->Resident.PeakRssBytes);
        }
        if (HasPaths)
          writePaths(Subject, One.Threads, Json);
      });
  });
}

} // namespace

void writeLanes(const Report &Subject, OStream &Json) {
  std::vector<const model::Process *> Processes = inOrder(Subject.Whole);
  std::vector<FunctionRow> Heaviest = Subject.Select.functions(Subject.AllThreads).Rows;
  Json.attributeArray("levels", [&] {
    if (Processes.size() > 1)
      Json.object([&] { writeLevel(Subject, processLevel(Processes), Heaviest, Json); });
    if (Subject.AllThreads.size() > Processes.size())
      Json.object([&] { writeLevel(Subject, threadLevel(Processes), Heaviest, Json); });
  });
}

} // namespace tally::page
