// See history.h.

#include "rt/memory/history.h"

#include "rt/calls/clock.h"
#include "rt/memory/sampler.h"
#include "rt/os/kernel_text.h"
#include "rt/store/mapping.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;

constexpr uint64_t FirstStretchNs = 1'000'000;
uint64_t StretchTicks;

struct Faults {
  int32_t Tid;
  uint32_t Total;
  uint32_t Recent; // since RSS last grew
};
/// By Thread::Index. Growth is never charged to a later thread.
Faults FaultsByThread[4096];

uint64_t stretchOf(const MemoryPoint &Point) {
  return (Point.Ticks - TheHeader->StartTicks) / StretchTicks;
}

/// Returns the new count.
uint32_t append(MemoryPoint *Points, uint32_t Count, MemoryPoint New) {
  if (Count != 0 && stretchOf(Points[Count - 1]) == stretchOf(New)) {
    const MemoryPoint &Old = Points[--Count];
    New = {New.Ticks, std::max(Old.RssBytes, New.RssBytes), std::min(Old.LeftBytes, New.LeftBytes)};
  }
  Points[Count] = New;
  return Count + 1;
}

/// In a full table, the path with the least gives way.
void charge(MemorySamples &Samples, const Node *Path, uint64_t Bytes) {
  Growth *Least = Samples.Growths;
  for (Growth &Entry : Samples.Growths) {
    if (Entry.Path == Path) {
      Entry.Bytes += Bytes;
      return;
    }
    Least = Entry.Bytes < Least->Bytes ? &Entry : Least;
  }
  if (Least->Bytes < Bytes) {
    store(Least->Bytes, 0);
    store(Least->Path, Path);
    store(Least->Bytes, Bytes);
  }
}

uint32_t readMinorFaults(int32_t Tid) {
  Buffer<64> Path;
  Path << "/proc/self/task/" << static_cast<uint64_t>(Tid) << "/stat";
  KernelText File(Path.chars());
  std::string_view Fields;
  // They follow the thread's name, which may hold anything.
  for (std::string_view Line; File.nextLine(Line);)
    while (!Line.empty())
      Fields = takeUntil(Line, ')');
  constexpr int FieldsBefore = 7;
  for (int Skipped = 0; Skipped < FieldsBefore; ++Skipped)
    takeWord(Fields);
  return static_cast<uint32_t>(takeNumber(Fields));
}

uint32_t countRecentFaults(const Thread &Live) {
  Faults &Known = FaultsByThread[Live.Index];
  int32_t Tid = load(Live.Tid);
  uint32_t Total = readMinorFaults(Tid);
  Known = {Tid, Total, Total - (Known.Tid == Tid && Total != 0 ? Known.Total : 0)};
  return Known.Recent;
}

template <typename Visitor> void forEachLiveThread(Thread *Newest, Visitor Visit) {
  for (Thread *Live = Newest; Live; Live = Live->Previous)
    if (load(Live->HasEnded) == 0 && Live->Index < std::size(FaultsByThread))
      Visit(*Live);
}

} // namespace

void extendTimeline(MemorySamples &Samples) {
  // The count may be any number in a profile that is being written over.
  if (Samples.PointCount == 0 || StretchTicks == 0)
    StretchTicks = std::max(ticksIn(FirstStretchNs), uint64_t{1});
  while (Samples.PointCount >= MaxMemoryPoints) {
    StretchTicks *= 2;
    uint32_t Kept = 0;
    for (const MemoryPoint &Point : Samples.Points)
      Kept = append(Samples.Points, Kept, Point);
    store(Samples.PointCount, Kept);
  }
  uint64_t Left =
      Samples.Nearest.Kind == LimitKind::Unknown ? UnknownBytes : Samples.Nearest.LeftBytes;
  store(Samples.PointCount,
        append(Samples.Points, Samples.PointCount, {Samples.Ticks, Samples.RssBytes, Left}));
}

void chargeGrowth(MemorySamples &Samples, uint64_t Bytes) {
  Thread *Newest = load(TheHeader->NewestThread);
  if (!Newest->Previous)
    return charge(Samples, load(Newest->LastSeen), Bytes);
  uint64_t AllFaults = 0;
  forEachLiveThread(Newest, [&](Thread &Live) { AllFaults += countRecentFaults(Live); });
  uint64_t FaultsLeft = AllFaults;
  forEachLiveThread(Newest, [&](Thread &Live) {
    uint64_t Own = std::min<uint64_t>(FaultsByThread[Live.Index].Recent, FaultsLeft);
    FaultsLeft -= Own;
    if (uint64_t Pages = Own != 0 ? ((Bytes / pageSize() * Own) + (AllFaults / 2)) / AllFaults : 0)
      charge(Samples, load(Live.LastSeen), Pages * pageSize());
  });
}

} // namespace tally::rt
