// The view of memory as text: the largest processes one by one, then their binaries' static data.

#include "driver/reports/memory/memory.h"
#include "pass/shared/names/demangle.h"

#include "llvm/Support/Path.h"

#include <numeric>

namespace tally::reports {
namespace {

using llvm::StringRef;

// The view has many tables, so each is short unless the user asks for all rows.
constexpr size_t FewRows = 8;
constexpr size_t FewProcesses = 3;

constexpr const char *PageLabels[] = {"heap",
                                      "anonymous mappings (large heap blocks too)",
                                      "thread stacks",
                                      "code of the program and its libraries",
                                      "data of the program and its libraries",
                                      "mapped files",
                                      "shared memory",
                                      "Tally itself",
                                      "gained since the pages were last sorted"};
static_assert(std::size(PageLabels) == layout::PageKindCount);

Cell fileCell(StringRef Path) { return named(llvm::sys::path::filename(Path)); }

std::string allocatorText(const model::Process &Process) {
  if (const std::optional<model::AllocatorView> &View = Process.Resident.Allocator)
    return "Allocator at " + timeText(View->TimeNs) + ": " + bytesText(View->InUseBytes) +
           " in use, " + bytesText(View->FreeBytes) + " free but held.";
  return "Allocator: unknown, as it is asked only by tally_sample_memory().";
}

/// The kernel does not tell a process that it ran out of memory, so that has to be inferred.
bool wasKilledNearLimit(const model::Process &Process) {
  const auto &Nearest = Process.Resident.Nearest;
  return Process.Ended == model::Ending::Killed && Nearest &&
         (Nearest->Kind == layout::LimitKind::Cgroup ||
          Nearest->Kind == layout::LimitKind::Machine) &&
         Nearest->LeftBytes < Nearest->LimitBytes / 20;
}

void writePages(Printer &Out, const model::Process &Process) {
  const model::Memory &Sample = Process.Resident;
  if (wasKilledNearLimit(Process))
    Out.prose("Out of memory, probably: it was killed with under 5% of its limit left.", Tone::Hot);
  Out.prose("Peak RSS " + bytesText(Sample.PeakRssBytes) + "; " + grouped(Sample.MinorFaults) +
            " minor and " + grouped(Sample.MajorFaults) + " major page faults" +
            (Sample.SwapBytes != 0 ? "; " + bytesText(Sample.SwapBytes) + " in swap." : "."));
  if (Sample.Nearest)
    Out.prose("Headroom: " + bytesText(Sample.Nearest->LeftBytes) + " under a limit of " +
              bytesText(Sample.Nearest->LimitBytes) + " (" + keywordOf(Sample.Nearest->Kind) +
              ").");
  Out.prose(allocatorText(Process));
  Table Rows({{"resident"}, {"share"}, {"pages", Column::Words}});
  for (size_t Kind = 0; Kind < layout::PageKindCount; ++Kind)
    if (uint64_t Bytes = Sample.Pages[Kind])
      Rows.add({bytesText(Bytes), percentage(shareOf(Bytes, Sample.RssBytes)), {PageLabels[Kind]}});
  Rows.add({{bytesText(Sample.RssBytes), Tone::Strong}, {}, {"RSS", Tone::Strong}});
  Out.blankLine();
  Out.table(Rows);
  Out.firstRows(
      {{"code"}, {"data"}, {"resident in file", Column::Names}}, Sample.Files,
      Out.rowLimit(FewRows), "file", [](const model::ResidentFile &File) -> std::vector<Cell> {
        return {bytesText(File.CodeBytes), bytesText(File.DataBytes), fileCell(File.Path)};
      });
}

/// Each row has the highest RSS and the least headroom since the row before.
void writeTimeline(Printer &Out, const model::Memory &Sample) {
  constexpr double BarWidth = 30;
  llvm::ArrayRef<model::MemoryPoint> Points = Sample.Timeline;
  if (Points.size() < 2)
    return;
  size_t Step = Out.showsAll() ? 1 : llvm::divideCeil(Points.size(), Out.rowLimit(FewRows));
  Table Rows({{"until"}, {"RSS"}, {"headroom"}, {"share of the peak", Column::Words, 1}});
  for (; !Points.empty(); Points = Points.drop_front(std::min(Step, Points.size()))) {
    model::MemoryPoint Worst;
    for (const model::MemoryPoint &Point : Points.take_front(Step))
      Worst = {Point.TimeNs, std::max(Worst.RssBytes, Point.RssBytes),
               std::min(Worst.HeadroomBytes, Point.HeadroomBytes)};
    double Share = std::min(shareOf(Worst.RssBytes, Sample.PeakRssBytes), 1.0);
    Rows.add({timeText(Worst.TimeNs), bytesText(Worst.RssBytes),
              Worst.HeadroomBytes == layout::UnknownBytes ? "" : bytesText(Worst.HeadroomBytes),
              std::string(static_cast<size_t>(Share * BarWidth), '#')});
  }
  Out.blankLine();
  Out.table(Rows);
}

void writeGrowth(Printer &Out, const model::Memory &Sample) {
  llvm::StringSet<> Texts;
  Out.firstRows({{"RSS grew"}, {"while this path ran", Column::Names}}, Sample.Growths,
                Out.rowLimit(FewRows), "path",
                [&](const model::Growth &Entry) -> std::vector<Cell> {
                  std::string Text = Out.path(Entry.Frames, Entry.IsCut);
                  return {"~" + bytesText(Entry.Bytes), named(Texts.insert(Text).first->getKey())};
                });
}

uint64_t toolBytesOf(const model::Thread &Thread) {
  return std::accumulate(Thread.ToolBytes.begin(), Thread.ToolBytes.end(), uint64_t{0});
}

std::string partsText(const std::array<uint64_t, layout::PartCount> &Parts) {
  std::vector<std::string> Words;
  for (size_t Part = 0; Part < Parts.size(); ++Part)
    if (Parts[Part] != 0)
      Words.push_back(layout::PartNames[Part] + (" " + bytesText(Parts[Part])));
  return llvm::join(Words, ", ");
}

void writeToolMemory(Printer &Out, const model::Process &Process) {
  uint64_t Total =
      std::accumulate(Process.ToolBytes.begin(), Process.ToolBytes.end(), Process.UnusedToolBytes);
  Out.blankLine();
  Out.prose("Tally's records take " + bytesText(Total) + ": " + partsText(Process.ToolBytes) +
            ", " + layout::UnusedPartName + " " + bytesText(Process.UnusedToolBytes) + ".");
  if (Process.Threads.size() < 2)
    return;
  auto Threads = llvm::to_vector(llvm::make_pointer_range(Process.Threads));
  llvm::sort(Threads, [](auto *A, auto *B) { return toolBytesOf(*A) > toolBytesOf(*B); });
  size_t Shown = std::min(Threads.size(), Out.rowLimit(FewRows));
  for (const model::Thread *Thread : llvm::ArrayRef(Threads).take_front(Shown))
    Out.prose(labelOf(*Thread) + ": " + partsText(Thread->ToolBytes), Tone::Plain, 2);
  Out.sayOmitted(Threads.size() - Shown, "thread", 2);
}

void writeProcess(Printer &Out, const model::Process &Process) {
  const model::Memory &Sample = Process.Resident;
  std::string Title = "Memory of process " + std::to_string(Process.Pid) + rankTag(Process);
  if (Sample.IsSampled) {
    Out.prose(Title + " at its last sample, " + timeText(Sample.TimeNs) + " into the run",
              Tone::Strong);
    writePages(Out, Process);
    writeTimeline(Out, Sample);
    writeGrowth(Out, Sample);
  } else {
    Out.prose(Title + " was never sampled", Tone::Strong);
    Out.prose("Samples need /proc. With TALLY_TIMING=exact or off, they are taken only at exit and "
              "by tally_sample_memory().");
  }
  writeToolMemory(Out, Process);
}

void writeAllProcesses(Printer &Out, llvm::ArrayRef<const model::Process *> Processes) {
  uint64_t Sum = analysis::sumResident(Out.subject().Whole).RssBytes;
  Out.prose("The processes' RSS adds up to " + bytesText(Sum) +
                ", in which a shared page counts once for each",
            Tone::Strong);
  bool HasRanks = llvm::any_of(Processes, [](const model::Process *One) { return One->Rank >= 0; });
  Out.firstRows(
      {{HasRanks ? "rank" : "pid"}, {"peak RSS"}, {"last RSS"}, {"program", Column::Names}},
      Processes, Out.rowLimit(FewRows), "row", [&](const model::Process *One) -> std::vector<Cell> {
        auto Text = [&](uint64_t Bytes) {
          return One->Resident.IsSampled ? bytesText(Bytes) : "n/a";
        };
        std::string Pid = (HasRanks ? "pid " : "") + std::to_string(One->Pid);
        return {One->Rank >= 0 ? std::to_string(One->Rank) : Pid, Text(One->Resident.PeakRssBytes),
                Text(One->Resident.RssBytes), fileCell(One->Executable)};
      });
}

template <typename Chooser>
void writeLargestItems(Printer &Out, const char *Title, StringRef One,
                       std::vector<model::StaticItem> model::Binary::*Items, Chooser IsWanted) {
  std::vector<std::pair<const model::StaticItem *, StringRef>> All;
  for (const model::Binary &File : Out.subject().Whole.Binaries)
    for (const model::StaticItem &Item : File.*Items)
      if (IsWanted(Item))
        All.emplace_back(&Item, File.Path);
  llvm::sort(All, [](auto &A, auto &B) { return A.first->Bytes > B.first->Bytes; });
  llvm::StringSet<> Names;
  Out.firstRows({{"size"}, {Title, Column::Names}, {"file", Column::Words}}, All,
                Out.rowLimit(FewRows), One, [&](const auto &Row) -> std::vector<Cell> {
                  return {bytesText(Row.first->Bytes),
                          named(Names.insert(demangle(Row.first->Name)).first->getKey()),
                          Printer::place(Row.second, 0)};
                });
}

void writeStaticData(Printer &Out) {
  using model::Binary;
  if (Out.subject().Whole.Binaries.empty())
    return;
  Out.blankLine();
  Out.prose("Static data, whether resident or not", Tone::Strong);
  for (const Binary &File : Out.subject().Whole.Binaries) {
    std::string Name = "'" + File.Path + "' ";
    if (File.State == model::BinaryState::Changed)
      Out.prose(Name + "has changed since the run, and is left out.", Tone::Warm);
    else if (File.State == model::BinaryState::Gone)
      Out.prose(Name + "is gone or cannot be read, and is left out.", Tone::Warm);
    else if (File.State == model::BinaryState::Unchecked)
      Out.prose(Name + "has no build id, so it may have changed since the run.", Tone::Faint);
  }
  writeLargestItems(Out, "section", "section", &Binary::Sections, [](auto &) { return true; });
  writeLargestItems(Out, "global object", "object", &Binary::Objects,
                    [](auto &Item) { return !Item.IsThreadLocal; });
  writeLargestItems(Out, "thread-local object", "object", &Binary::Objects,
                    [](auto &Item) { return Item.IsThreadLocal; });
}

} // namespace

void writeMemory(Printer &Out, analysis::Threads Scope) {
  auto Processes = llvm::to_vector(llvm::make_pointer_range(Out.subject().Whole.Processes));
  llvm::sort(Processes,
             [](auto *A, auto *B) { return A->Resident.PeakRssBytes > B->Resident.PeakRssBytes; });
  bool HasHeap = analysis::hasHeap(Out.subject().Whole);
  if (HasHeap) {
    writeHeap(Out, Scope);
    Out.blankLine();
  }
  if (Processes.size() > 1)
    writeAllProcesses(Out, Processes);
  size_t Shown = std::min(Processes.size(), Out.rowLimit(FewProcesses));
  for (const model::Process *Process : llvm::ArrayRef(Processes).take_front(Shown)) {
    if (Processes.size() > 1)
      Out.blankLine();
    writeProcess(Out, *Process);
  }
  if (!HasHeap)
    writeHeap(Out, Scope);
  writeStaticData(Out);
}

} // namespace tally::reports
