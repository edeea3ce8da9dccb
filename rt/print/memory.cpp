// See memory.h.

#include "rt/print/memory.h"

#include "rt/calls/functions.h"
#include "rt/calls/short_name.h"
#include "rt/memory/mapped_files.h"
#include "rt/memory/sampler.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr size_t BytesWidth = 15;
constexpr size_t ShareWidth = 7;
constexpr size_t MostRows = 8;

Line &addBytes(Line &&Out, uint64_t Bytes, uint64_t Whole = 0) {
  Out.alignRight(groupDigits(Bytes), BytesWidth);
  return Out.alignRight(Whole != 0 ? formatShare(Bytes, Whole).view() : ""sv, ShareWidth) << "  "sv;
}

/// Prints the largest of the records that ForEach visits, with no room to sort them in.
template <typename Record, typename Lister, typename Sizer, typename Printer>
void printLargest(std::string_view Title, Lister ForEach, Sizer SizeOf, Printer Print) {
  using Ranked = std::pair<uint64_t, const Record *>;
  Ranked Last = {UINT64_MAX, nullptr};
  for (size_t Row = 0; Row < MostRows; ++Row) {
    Ranked Next = {0, nullptr};
    ForEach([&](const Record &One) {
      if (Ranked Own = {SizeOf(One), &One}; Own < Last)
        Next = std::max(Next, Own);
    });
    if (Next.first == 0)
      return;
    if (Row == 0)
      Line() << Title;
    Print(addBytes(Line(), Next.first), *Next.second);
    Last = Next;
  }
}

void printFiles(uint32_t Half) {
  printLargest<MappedFile>(
      "  the largest files, code and data together:"sv,
      [](auto Visit) { forEachMappedFile(Visit); },
      [&](const MappedFile &File) {
        return File.Halves[Half].CodeBytes + File.Halves[Half].DataBytes;
      },
      [](Line &Out, const MappedFile &File) { Out << baseName(pathOf(File)); });
}

void printGrowth(const MemorySamples &Samples, bool MayAllocate) {
  printLargest<Growth>(
      "  RSS rose to new peaks in:"sv,
      [&](auto Visit) { std::for_each(Samples.Growths, Samples.Growths + MaxGrowths, Visit); },
      [](const Growth &Entry) { return Entry.Bytes; },
      [&](Line &Out, const Growth &Entry) { addPath(Out, Entry.Path, MayAllocate, MostRows); });
}

void printTimeline(const MemorySamples &Samples) {
  uint32_t Count = std::min(Samples.PointCount, MaxMemoryPoints);
  if (Count < 2)
    return;
  Line() << "  RSS over time:"sv;
  uint32_t Step = (Count + MostRows - 1) / MostRows;
  uint64_t Rss = 0;
  uint64_t Left = UnknownBytes;
  for (uint32_t Seen = 1; Seen <= Count; ++Seen) {
    const MemoryPoint &Point = Samples.Points[Seen - 1];
    Rss = std::max(Rss, Point.RssBytes);
    Left = std::min(Left, Point.LeftBytes);
    if (Seen % Step != 0 && Seen != Count)
      continue;
    __uint128_t Ticks = Point.Ticks - TheHeader->StartTicks;
    addBytes(Line(), Rss) << "until "sv
                          << formatTime(
                                 static_cast<uint64_t>(Ticks * TheHeader->NsPerTickQ32 >> 32))
                          << ", headroom "sv
                          << (Left != UnknownBytes ? groupDigits(Left).view() : "unknown"sv);
    Rss = 0;
    Left = UnknownBytes;
  }
}

[[gnu::noinline]] void addShortName(Line &Out, const layout::Function &Fn) {
  ShortName Room;
  Out << shortNameOf(Fn, Room);
}

} // namespace

void addPath(Line &Out, const Node *Path, bool MayAllocate, size_t Frames) {
  bool HasCaller = Path && Path->Parent && Path->Parent->Fn;
  if (HasCaller && Frames > 1) {
    addPath(Out, Path->Parent, MayAllocate, Frames - 1);
    Out << " > "sv;
  } else if (HasCaller || (Path && isShared(*Path))) {
    Out << "... > "sv;
  }
  if (!MayAllocate && Path && Path->Fn && Path->Fn->Symbol)
    addShortName(Out, *Path->Fn);
  else
    Out.addName(Path ? Path->Fn : nullptr);
}

void printOwnMemoryByThread() {
  Thread *Newest = load(TheHeader->NewestThread);
  if (!Newest || !Newest->Previous)
    return;
  printLargest<Thread>(
      "  the threads whose records take the most:"sv,
      [&](auto Visit) {
        for (const Thread *Each = Newest; Each; Each = Each->Previous)
          Visit(*Each);
      },
      [](const Thread &Own) {
        return std::accumulate(Own.Bytes, Own.Bytes + PartCount, uint64_t{0});
      },
      [](Line &Out, const Thread &Own) {
        Cell Index;
        Out << "thread "sv << (Index << uint64_t{Own.Index});
        std::string_view Separator = ": "sv;
        for (size_t Part = 0; Part < PartCount; ++Part)
          if (Own.Bytes[Part] != 0)
            Out << std::exchange(Separator, "; "sv) << viewOf(PartNames[Part]) << " "sv
                << groupDigits(Own.Bytes[Part]);
      });
}

void printResidentMemory(bool MayAllocate) {
  if (!TheSamples || TheSamples->Ticks == 0) {
    Line() << "  there is no sample, as /proc cannot be read"sv;
    return;
  }
  const MemorySamples &Samples = *TheSamples;
  uint32_t Half = Samples.WholeHalf % 2;
  PageBytes Parts = residentParts(Samples, Half);
  uint64_t Rss = sumOf(Parts);
  for (size_t Kind = 0; Kind < PageKindCount; ++Kind)
    if (Parts[Kind] != 0)
      addBytes(Line(), Parts[Kind], Rss) << viewOf(PageKindNames[Kind]);
  addBytes(Line(), Rss, Rss) << "RSS"sv;
  addBytes(Line(), Samples.PeakRssBytes)
      << "peak RSS; page faults: "sv << groupDigits(Samples.MinorFaults) << " minor, "sv
      << groupDigits(Samples.MajorFaults) << " major"sv;
  if (const Headroom &Nearest = Samples.Nearest; Nearest.Kind != LimitKind::Unknown)
    addBytes(Line(), Nearest.LeftBytes)
        << "headroom under a limit of "sv << groupDigits(Nearest.LimitBytes) << " ("sv
        << viewOf(LimitNames[static_cast<size_t>(Nearest.Kind)]) << ")"sv;
  if (Samples.Allocator.Ticks != 0) {
    addBytes(Line(), Samples.Allocator.InUseBytes) << "in use, by the allocator's count"sv;
    addBytes(Line(), Samples.Allocator.FreeBytes) << "free, but held by the allocator"sv;
  }
  printFiles(Half);
  printTimeline(Samples);
  printGrowth(Samples, MayAllocate);
}

} // namespace tally::rt
