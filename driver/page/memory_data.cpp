// Resident memory, its growth and static data, summed over processes.

#include "driver/page/data.h"
#include "driver/reports/memory/heap.h"
#include "driver/reports/memory/memory.h"
#include "pass/names/demangle.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <map>

namespace tally::page {
namespace {

using Sizes = std::map<std::string, uint64_t>;

void writeLargest(llvm::StringRef Key, const Sizes &ByName, OStream &Json) {
  constexpr size_t MostRows = 100;
  using Row = std::pair<std::string, uint64_t>;
  std::vector<Row> Rows(ByName.begin(), ByName.end());
  llvm::stable_sort(Rows, [](const Row &A, const Row &B) { return A.second > B.second; });
  Rows.resize(std::min(Rows.size(), MostRows));
  Columns(Json, Key, Rows).add("name", &Row::first).add("bytes", &Row::second);
}

void writeTimeline(const model::Process &Process, OStream &Json) {
  using model::MemoryPoint;
  Json.attribute("label", labelOf(Process));
  Columns(Json, "points", Process.Resident.Timeline)
      .add("time_ns", &MemoryPoint::TimeNs)
      .add("rss_bytes", &MemoryPoint::RssBytes)
      .add("headroom_bytes", [](const MemoryPoint &Point) {
        bool IsKnown = Point.HeadroomBytes != layout::UnknownBytes;
        return IsKnown ? std::optional(Point.HeadroomBytes) : std::nullopt;
      });
}

/// Of many processes, those with the highest peaks and an even spread of the rest.
void writeTimelines(const model::Profile &Whole, OStream &Json) {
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
  Json.attribute("sampled", uint64_t{Sampled.size()});
  Json.attributeArray("timelines", [&] {
    for (size_t Index = 0; Index < Count; ++Index) {
      size_t Skipped = Index < Highest
                           ? 0
                           : (Sampled.size() - Count) * (Index + 1 - Highest) / (Count - Highest);
      Json.object([&] { writeTimeline(*Sampled[Index + Skipped], Json); });
    }
  });
}

void writeSizes(const Report &Subject, OStream &Json) {
  auto NameOf = [&](model::FunctionId Fn) { return Subject.Names.ration(Subject.Names.brief(Fn)); };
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
  for (const model::Process &Process : Subject.Whole.Processes) {
    for (size_t Part = 0; Part < layout::PartCount; ++Part)
      Records[layout::PartNames[Part]] += Process.ToolBytes[Part];
    Records[layout::UnusedPartName] += Process.UnusedToolBytes;
  }
  writeLargest("records", Records, Json);
  writeLargest("files", Files, Json);
  writeLargest("growth", Growth, Json);
  writeLargest("objects", Objects, Json);
}

} // namespace

void writeMemory(const Report &Subject, OStream &Json) {
  Json.attributeObject("memory", [&] {
    reports::writeMemoryTotals(Subject.Whole, Json);
    if (analysis::hasHeapFigures(Subject.Whole))
      Json.attributeObject("heap", [&] { reports::writeHeapTotals(Json, Subject); });
    writeTimelines(Subject.Whole, Json);
    writeSizes(Subject, Json);
  });
}

} // namespace tally::page
