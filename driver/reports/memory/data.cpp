// The view of memory for other programs: its JSON keys and its CSV rows. docs/memory.md lists them.

#include "driver/reports/memory/memory.h"

#include "driver/analysis/heap_lines.h"
#include "pass/shared/names/demangle.h"

#include <numeric>

namespace tally::reports {
namespace {

using llvm::StringRef;

std::array<std::pair<StringRef, uint64_t>, 5> totalsOf(const model::Memory &Sample) {
  return {{{"rss_bytes", Sample.RssBytes},
           {"peak_rss_bytes", Sample.PeakRssBytes},
           {"swap_bytes", Sample.SwapBytes},
           {"minor_faults", Sample.MinorFaults},
           {"major_faults", Sample.MajorFaults}}};
}

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

template <typename Range, typename Converter> Array arrayOf(const Range &Items, Converter Convert) {
  Array Result;
  for (const auto &Item : Items)
    Result.push_back(Convert(Item));
  return Result;
}

template <size_t Count>
Object namedBytes(const char *const (&Names)[Count], const std::array<uint64_t, Count> &Bytes) {
  Object Result;
  for (size_t Index = 0; Index < Count; ++Index)
    Result[Names[Index]] = Bytes[Index];
  return Result;
}

void putSample(JsonWriter &Json, const model::Process &Process) {
  const model::Memory &Sample = Process.Resident;
  Json.put({{"pid", Process.Pid}, {"time_ns", nullUnless(Sample.IsSampled, Sample.TimeNs)}});
  putResident(Json, Sample);
  const std::optional<layout::Headroom> &Nearest = Sample.Nearest;
  Json.attribute("headroom", Nearest ? Value(Object{{"bytes", Nearest->LeftBytes},
                                                    {"limit", keywordOf(Nearest->Kind)},
                                                    {"limit_bytes", Nearest->LimitBytes}})
                                     : nullptr);
  Json.attribute("files", arrayOf(Sample.Files, [](const model::ResidentFile &File) {
                   return Object{{"file", validUtf8(File.Path)},
                                 {"code_bytes", File.CodeBytes},
                                 {"data_bytes", File.DataBytes}};
                 }));
  Json.attribute("timeline", arrayOf(Sample.Timeline, [](const model::MemoryPoint &Point) {
                   bool IsKnown = Point.HeadroomBytes != layout::UnknownBytes;
                   return Object{
                       {"time_ns", Point.TimeNs},
                       {"rss_bytes", Point.RssBytes},
                       {"headroom_bytes", IsKnown ? Value(Point.HeadroomBytes) : nullptr}};
                 }));
  auto SymbolOf = [&](model::FunctionId Fn) { return validUtf8(Json.Subject.symbol(Fn)); };
  Json.attribute("growth", arrayOf(Sample.Growths, [&](const model::Growth &Entry) {
                   return Object{{"bytes", Entry.Bytes},
                                 {"path", arrayOf(Entry.Frames, SymbolOf)},
                                 {"cut", Entry.IsCut}};
                 }));
  Json.attribute("tool_threads", arrayOf(Process.Threads, [](const model::Thread &Thread) {
                   return Object{{"tid", Thread.Tid},
                                 {"index", Thread.Index},
                                 {"parts", namedBytes(layout::PartNames, Thread.ToolBytes)}};
                 }));
}

Object binaryOf(const model::Binary &One) {
  auto Section = [](const model::StaticItem &Item) {
    return Object{{"name", validUtf8(Item.Name)},
                  {"bytes", Item.Bytes},
                  {"thread_local", Item.IsThreadLocal}};
  };
  auto Variable = [&](const model::StaticItem &Item) {
    Object Result = Section(Item);
    Result["symbol"] = validUtf8(Item.Name);
    Result["name"] = validUtf8(demangle(Item.Name));
    return Result;
  };
  return Object{{"file", validUtf8(One.Path)},
                {"build_id", One.BuildId},
                {"state", keywordOf(One.State)},
                {"sections", arrayOf(One.Sections, Section)},
                {"objects", arrayOf(One.Objects, Variable)}};
}

/// The CSV has a row for each number.
struct MemoryRow {
  std::optional<int32_t> Pid;
  StringRef Table;
  StringRef Name;
  StringRef Place; // a file, a thread id or a time
  uint64_t Amount = 0;
};

void putMemoryRow(FieldWriter &Out, const MemoryRow &Row) {
  Out.put({{"pid", Row.Pid},
           {"table", Row.Table},
           {"name", Row.Name},
           {"place", Row.Place},
           {"value", Row.Amount}});
}

void visitSample(const Report &Subject, const model::Process &Process,
                 llvm::function_ref<void(const MemoryRow &)> Visit) {
  const model::Memory &Sample = Process.Resident;
  int32_t Pid = Process.Pid;
  for (const auto &[Key, Figure] : totalsOf(Sample))
    Visit({Pid, "totals", Key, "", Figure});
  for (size_t Kind = 0; Kind < layout::PageKindCount; ++Kind)
    Visit({Pid, "pages", layout::PageKindNames[Kind], "", Sample.Pages[Kind]});
  if (Sample.Nearest)
    Visit({Pid, "headroom", keywordOf(Sample.Nearest->Kind), "", Sample.Nearest->LeftBytes});
  if (Sample.Allocator) {
    Visit({Pid, "allocator", "in_use_bytes", "", Sample.Allocator->InUseBytes});
    Visit({Pid, "allocator", "free_bytes", "", Sample.Allocator->FreeBytes});
  }
  for (const model::ResidentFile &File : Sample.Files) {
    Visit({Pid, "files", "code_bytes", File.Path, File.CodeBytes});
    Visit({Pid, "files", "data_bytes", File.Path, File.DataBytes});
  }
  for (const model::MemoryPoint &Point : Sample.Timeline) {
    Visit({Pid, "timeline", "rss_bytes", std::to_string(Point.TimeNs), Point.RssBytes});
    if (Point.HeadroomBytes != layout::UnknownBytes)
      Visit({Pid, "timeline", "headroom_bytes", std::to_string(Point.TimeNs), Point.HeadroomBytes});
  }
  auto NameOf = [&](model::FunctionId Fn) { return Subject.fullName(Fn); };
  for (const model::Growth &Entry : Sample.Growths)
    Visit({Pid, "growth", pathText(Entry.Frames, Entry.IsCut, NameOf), "", Entry.Bytes});
}

} // namespace

void putResident(JsonWriter &Json, const model::Memory &Sample) {
  for (const auto &[Key, Amount] : totalsOf(Sample))
    Json.put(Key, Amount);
  Json.attribute("pages", namedBytes(layout::PageKindNames, Sample.Pages));
  const std::optional<model::AllocatorView> &Answer = Sample.Allocator;
  Json.attribute("allocator", Answer ? Value(Object{{"time_ns", Answer->TimeNs},
                                                    {"in_use_bytes", Answer->InUseBytes},
                                                    {"free_bytes", Answer->FreeBytes}})
                                     : nullptr);
}

void putHeapTotals(JsonWriter &Json) {
  model::Figures Sum;
  Sum.Heap = analysis::sumHeap(Json.Subject.AllThreads);
  putFigures(Json, Sum, analysis::InHeapTotals);
  if (model::HeapAccounting Accounting = analysis::sumAccounting(Json.Subject.Whole);
      Accounting.IsOn)
    Json.put(
        {{"peak_margin_bytes", Accounting.PeakMargin}, {"lost_blocks", Accounting.LostBlocks}});
}

void putMemory(JsonWriter &Json) {
  const model::Profile &Whole = Json.Subject.Whole;
  auto Parts = analysis::sumToolBytes(Whole.Processes);
  Json.attributeObject("tool", [&] {
    Json.put("total_bytes", std::accumulate(Parts.begin(), Parts.end(), uint64_t{0}));
    Json.attributeObject("parts", [&] {
      for (size_t Part = 0; Part < Parts.size(); ++Part)
        Json.put(toolPartName(Part), Parts[Part]);
    });
  });
  putResident(Json, analysis::sumResident(Whole));
  Json.putRows("processes", Whole.Processes, putSample);
  Json.attribute("static_data", arrayOf(Whole.Binaries, binaryOf));
  Json.attributeObject("heap", [&] {
    putHeapTotals(Json);
    if (const Report &Subject = Json.Subject; analysis::hasHeap(Whole))
      Json.putRows("lines",
                   Subject.Options.Rows.keepTop(selectHeapLines(Subject, Subject.AllThreads)).Rows,
                   putHeapLine);
  });
}

void writeMemoryCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  const Report &Subject = Out.Subject;
  Out.titles([&] { putMemoryRow(Out, {}); });
  auto Visit = [&](const MemoryRow &Row) { Out.row([&] { putMemoryRow(Out, Row); }); };
  for (const model::Process &Process : Subject.Whole.Processes) {
    if (Process.Resident.IsSampled)
      visitSample(Subject, Process, Visit);
    for (const model::Thread &Thread : Process.Threads)
      for (size_t Part = 0; Part < layout::PartCount; ++Part)
        if (uint64_t Bytes = Thread.ToolBytes[Part])
          Visit({Process.Pid, "tool", layout::PartNames[Part], std::to_string(Thread.Tid), Bytes});
  }
  visitHeapLines(Subject, [&](const char *Key, StringRef Place, uint64_t Amount) {
    Visit({{}, "heap_lines", Key, Place, Amount});
  });
  for (const model::Binary &One : Subject.Whole.Binaries) {
    Visit({{}, "binaries", keywordOf(One.State), One.Path, 1});
    for (const model::StaticItem &Section : One.Sections)
      Visit({{}, "sections", Section.Name, One.Path, Section.Bytes});
    for (const model::StaticItem &Item : One.Objects)
      Visit({{},
             Item.IsThreadLocal ? "thread_locals" : "objects",
             demangle(Item.Name),
             One.Path,
             Item.Bytes});
  }
}

} // namespace tally::reports
