// See tables.h.

#include "rt/print/tables.h"

#include "rt/calls/functions.h"
#include "rt/format/wording.h"
#include "rt/heap/accounts.h"
#include "rt/print/about.h"
#include "rt/print/api_tables.h"
#include "rt/print/heap.h"
#include "rt/print/light_times.h"
#include "rt/print/memory.h"
#include "rt/print/rows.h"
#include "rt/print/since_reset.h"
#include "rt/print/text.h"
#include "rt/store/mapping.h"
#include "rt/store/messages.h"
#include "rt/store/settings.h"

namespace tally::rt {
namespace {

using namespace std::string_view_literals;
using Walk = ThreadWalk<ScratchVector>;

constexpr size_t CountWidth = 15;
constexpr size_t TimeWidth = 10;
constexpr size_t ShareWidth = 7;

struct Sums {
  Rows Functions;
  uint64_t WallNs = 0;
  uint64_t Kinds[CallKindCount + 1] = {};
  uint64_t Threads = 0;
};

bool hasTimes() { return TheHeader->Mode != layout::Timing::Off; }

Cell plain(uint64_t Number) {
  Cell Text;
  return Text << Number;
}

Line &addThreadName(Line &Out, const layout::Thread &Record) {
  std::string_view Room(Record.Name, sizeof(Record.Name));
  Out << (Record.GivenName ? viewOf(Record.GivenName) : takeUntil(Room, 0));
  if (Record.Members > 1)
    Out << " and "sv << groupDigits(Record.Members - 1) << " ended before it"sv;
  return Out;
}

Line &addTitle(Line &&Out, std::string_view Title) {
  return Out << "tally: "sv << Title << " of "sv << baseName(viewOf(TheHeader->Executable))
             << " (pid "sv << plain(static_cast<uint64_t>(TheHeader->Pid)) << ")"sv;
}

/// A brief table fits 80 columns.
void printRows(const Rows &Table, uint64_t WallNs, size_t MostRows = SIZE_MAX) {
  bool IsBrief = MostRows != SIZE_MAX;
  auto PrintLine = [&](Line &&Out, std::string_view Share, std::string_view Self,
                       std::string_view Total, std::string_view Calls,
                       std::string_view Made) -> Line & {
    if (hasTimes())
      Out.alignRight(Share, ShareWidth).alignRight(Self, TimeWidth).alignRight(Total, TimeWidth);
    Out.alignRight(Calls, CountWidth);
    if (!IsBrief)
      Out.alignRight(Made, CountWidth);
    return Out << "  "sv;
  };
  PrintLine(Line(), "self%", "self", "total", "calls", "calls made") << "function"sv;
  constexpr size_t BriefNameWidth = 36;
  for (size_t I = 0; I < Table.size() && I < MostRows; ++I) {
    const Row &Entry = Table[I];
    std::string_view Tag = viewOf(layout::isRegion(Entry.Fn) ? wording::RegionTag
                                  : isNative(Entry)          ? wording::NativeTag
                                                             : "");
    PrintLine(Line(), formatShare(Entry.SelfNs, WallNs, Entry.SelfIsEstimated).view(),
              formatTime(Entry.SelfNs, Entry.SelfIsEstimated).view(),
              formatTime(Entry.TotalNs, Entry.TotalIsEstimated).view(),
              groupDigits(Entry.Calls).view(), groupDigits(Entry.ChildCalls).view())
            .addName(Entry.Fn, IsBrief ? BriefNameWidth - Tag.size() : SIZE_MAX)
        << Tag;
  }
}

Sums addUpThreads(const Image &Recorded, Walk &Records, bool PrintsEach) {
  Sums All;
  for (const layout::Thread *Record : Records.threads()) {
    ThreadFigures<ScratchVector> Figures = Records.figuresOf(*Record);
    addLightTimes(Recorded, *Record, Figures);
    Rows Table = rowsOf(Figures);
    if (PrintsEach) {
      addThreadName(addTitle(Line(), "timers") << ", thread "sv << plain(Record->Index) << ": "sv,
                    *Record);
      printRows(Table, Figures.WallNs);
    }
    for (const Row &Entry : Table)
      All.Functions.push_back(Entry);
    for (const CallFigures &Call : Figures.Calls)
      All.Kinds[static_cast<size_t>(Call.Kind)] += Call.Calls;
    All.WallNs += Figures.WallNs;
    All.Threads += Record->Members;
  }
  mergeAndRank(All.Functions);
  return All;
}

void printShare(const char *Label, uint64_t Part, uint64_t Whole) {
  Line().alignRight(groupDigits(Part), CountWidth).alignRight(formatShare(Part, Whole), ShareWidth)
      << "  "sv << viewOf(Label);
}

void printKinds(const Sums &All) {
  uint64_t Calls = 0;
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    Calls += All.Kinds[Kind];
  addTitle(Line(), "call kinds");
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    printShare(CallKindNames[Kind], All.Kinds[Kind], Calls);
  printShare("total", Calls, Calls);
}

void printMemory(const Walk &Records) {
  uint64_t Parts[layout::PartCount] = {};
  Parts[static_cast<size_t>(layout::Part::Header)] = sizeof(layout::Header);
  for (const layout::Thread *Record : Records.threads())
    for (size_t Part = 0; Part < layout::PartCount; ++Part)
      Parts[Part] += Record->Bytes[Part];
  uint64_t TableBytes = TheHeap ? load(TheHeap->TableBytes) : 0;
  Parts[static_cast<size_t>(layout::Part::HeapBlocks)] = TableBytes;
  uint64_t Total = load(TheHeader->ReservedBytes) + TableBytes;
  uint64_t Unused = Total;
  addTitle(Line(), "memory") << " that Tally itself uses, in bytes"sv;
  for (size_t Part = 0; Part < layout::PartCount; ++Part) {
    printShare(layout::PartNames[Part], Parts[Part], Total);
    Unused -= std::min(Unused, Parts[Part]);
  }
  printShare(layout::UnusedPartName, Unused, Total);
  printShare("total", Total, Total);
  printOwnMemoryByThread();
  addTitle(Line(), "resident memory") << ", in bytes"sv;
  printResidentMemory(/*MayAllocate=*/true);
  printHeap();
}

void printThreads(const Walk &Records) {
  addTitle(Line(), "threads");
  Line().alignRight("index", ShareWidth).alignRight("kernel id", CountWidth) << "  name"sv;
  for (const layout::Thread *Record : Records.threads())
    addThreadName(Line().alignRight(plain(Record->Index), ShareWidth)
                          .alignRight(plain(static_cast<uint64_t>(Record->Tid)), CountWidth)
                      << "  "sv,
                  *Record);
}

void printSummary(const Walk &Records, const Sums &All, uint64_t SkippedNs) {
  constexpr size_t SummaryRows = 7;
  uint64_t Calls = 0;
  for (const Row &Entry : All.Functions)
    Calls += Entry.Calls;
  addTitle(Line(), "summary") << ": "sv
                              << formatTime(layout::remainderOf(Records.wallNs(), SkippedNs))
                              << ", "sv << groupDigits(Calls) << " calls, "sv
                              << groupDigits(All.Threads)
                              << (All.Threads == 1 ? " thread"sv : " threads"sv);
  printRows(All.Functions, All.WallNs, SummaryRows);
  if (!profilePath().empty())
    Line() << "tally: the profile is "sv << profilePath();
}

void printChosen(uint32_t Chosen) {
  RecordsSinceReset Recorded;
  Walk Records(Recorded.image());
  bool HasManyThreads = Records.threads().size() > 1;
  Sums All = addUpThreads(Recorded.image(), Records, (Chosen & TimerTable) != 0 && HasManyThreads);
  if ((Chosen & SummaryOnTerminal) != 0)
    printSummary(Records, All, Recorded.skippedNs());
  if ((Chosen & TimerTable) != 0) {
    addTitle(Line(), "timers") << ", all threads"sv
                               << (TheHeader->Mode == layout::Timing::Adaptive
                                       ? " (~ marks an estimate)"sv
                                       : ""sv);
    printRows(All.Functions, All.WallNs);
    if ((TheHeader->Flags & layout::PathsWereCut) != 0)
      Line() << "tally: call paths were cut at TALLY_MEMORY_LIMIT, so totals are estimates"sv;
    printValuesAndFaults(Recorded.image(), Records);
  }
  if ((Chosen & CallsTable) != 0)
    printKinds(All);
  if ((Chosen & MemoryTable) != 0)
    printMemory(Records);
  if ((Chosen & ThreadsTable) != 0)
    printThreads(Records);
  if ((Chosen & AboutTable) != 0) {
    addTitle(Line(), "setting");
    printFacts();
  }
}

} // namespace

void printTables(uint32_t Chosen) {
  if (Chosen == 0 || load(SystemCallsAreForbidden) ||
      (Chosen == SummaryOnTerminal && !standardErrorIsTerminal()))
    return;
  if (setjmp(OutOfScratchMemory) == 0)
    printChosen(Chosen);
  else
    warn({"out of memory; the tables are not printed"sv}, {"run 'tally report' to see them"sv});
}

} // namespace tally::rt
