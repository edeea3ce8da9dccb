// Resident memory, its growth and static data, summed over processes.

#include "driver/analysis/events.h"
#include "driver/page/data.h"
#include "driver/reports/memory/memory.h"
#include "pass/shared/names/demangle.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <map>

namespace tally::page {
namespace {

using Sizes = std::map<std::string, uint64_t>;

void writeLargest(llvm::StringRef Key, const Sizes &ByName, JsonWriter &Json) {
  constexpr size_t MostRows = 100;
  using Row = std::pair<std::string, uint64_t>;
  std::vector<Row> Rows(ByName.begin(), ByName.end());
  llvm::stable_sort(Rows, [](const Row &A, const Row &B) { return A.second > B.second; });
  Rows.resize(std::min(Rows.size(), MostRows));
  putColumns(Json, Key, Rows, [](Columns &Out, const Row &One) {
    Out.put({{"name", One.first}, {"bytes", One.second}});
  });
}

/// Times count from the start of the first process, so a child's line begins at its fork.
void writeTimeline(const model::Process &Process, uint64_t FirstUnixNs, JsonWriter &Json) {
  Json.attribute("label", labelOf(Process));
  putColumns(Json, "points", Process.Resident.Timeline, [&](Columns &Out, const auto &Point) {
    bool IsKnown = Point.HeadroomBytes != layout::UnknownBytes;
    Out.put({{"time_ns", Process.StartUnixNs - FirstUnixNs + Point.TimeNs},
             {"rss_bytes", Point.RssBytes},
             {"headroom_bytes", render::nullUnless(IsKnown, Point.HeadroomBytes)}});
  });
}

/// Of many processes, those with the highest peaks and an even spread of the rest.
void writeTimelines(const model::Profile &Whole, JsonWriter &Json) {
  constexpr size_t Highest = 8;
  constexpr size_t MostTimelines = 64;
  std::vector<const model::Process *> Sampled;
  for (const model::Process &Process : Whole.Processes)
    if (Process.Resident.IsSampled && !Process.Resident.Timeline.empty())
      Sampled.push_back(&Process);
  llvm::stable_sort(Sampled, [](const model::Process *A, const model::Process *B) {
    return A->Resident.PeakRssBytes > B->Resident.PeakRssBytes;
  });
  size_t Count = std::min(Sampled.size(), MostTimelines);
  uint64_t FirstUnixNs = analysis::firstUnixNsOf(Whole);
  Json.attribute("sampled", uint64_t{Sampled.size()});
  Json.attributeArray("timelines", [&] {
    for (size_t Index = 0; Index < Count; ++Index) {
      size_t Skipped = Index < Highest
                           ? 0
                           : (Sampled.size() - Count) * (Index + 1 - Highest) / (Count - Highest);
      Json.object([&] { writeTimeline(*Sampled[Index + Skipped], FirstUnixNs, Json); });
    }
  });
}

/// These are known without heap accounting too.
void writeFailures(const Report &Subject, JsonWriter &Json) {
  struct Failure {
    int32_t Pid = 0;
    model::HeapFigures Heap;
    std::vector<model::FunctionId> Path;
  };
  constexpr size_t MostRows = 100;
  std::vector<Failure> Rows;
  for (const model::Thread *Thread : Subject.AllThreads)
    for (model::PathId Id = 0; Id < Thread->Paths.size() && Rows.size() < MostRows; ++Id)
      if (const model::HeapFigures &Heap = Thread->Paths[Id].Own.Heap; Heap.Failures != 0)
        Rows.push_back({Thread->Pid, Heap, model::framesOf(Thread->Paths, Id)});
  putColumns(Json, "failures", Rows, [](Columns &Out, const Failure &Row) {
    Out.put({{"pid", render::nullUnless(Row.Pid != 0, Row.Pid)},
             {"count", Row.Heap.Failures},
             {"bytes", render::nullUnless(Row.Heap.FailedBytes != 0, Row.Heap.FailedBytes)}});
    Out.putJson("path", llvm::json::Array(Row.Path));
  });
}

void writeSizes(const Report &Subject, JsonWriter &Json) {
  auto NameOf = [&](model::FunctionId Fn) { return Subject.briefName(Fn); };
  Sizes Files;
  Sizes Growth;
  for (const model::Process &Process : Subject.Whole.Processes) {
    for (const model::ResidentFile &File : Process.Resident.Files)
      Files[File.Path] += File.CodeBytes + File.DataBytes;
    for (const model::Growth &Entry : Process.Resident.Growths)
      Growth[render::pathText(Entry.Frames, Entry.IsCut, NameOf)] += Entry.Bytes;
  }
  Sizes Objects;
  for (const model::Binary &Binary : Subject.Whole.Binaries)
    for (const model::StaticItem &Item : Binary.Objects)
      Objects[demangle(Item.Name) + " in " + llvm::sys::path::filename(Binary.Path).str()] +=
          Item.Bytes;
  Sizes Records;
  auto Parts = analysis::sumToolBytes(Subject.Whole.Processes);
  for (size_t Part = 0; Part < Parts.size(); ++Part)
    Records[render::toolPartName(Part)] = Parts[Part];
  writeLargest("records", Records, Json);
  writeLargest("files", Files, Json);
  writeLargest("growth", Growth, Json);
  writeLargest("objects", Objects, Json);
}

} // namespace

void writeMemory(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  Json.attributeObject("memory", [&] {
    reports::putResident(Json, analysis::sumResident(Subject.Whole));
    if (analysis::hasHeap(Subject.Whole))
      Json.attributeObject("heap", [&] { reports::putHeapTotals(Json); });
    writeTimelines(Subject.Whole, Json);
    writeFailures(Subject, Json);
    writeSizes(Subject, Json);
  });
}

} // namespace tally::page
