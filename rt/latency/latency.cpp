// See latency.h.

#include "rt/latency/latency.h"

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/calls/watcher.h"
#include "rt/latency/followed.h"
#include "rt/latency/names.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/overflow.h"
#include "rt/store/sections.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;

/// Of all threads together. Each takes 2 KiB, and 256 bytes for each doubling that its calls span.
constexpr uint32_t MostHistograms = 8192;
uint32_t HistogramsMade;

/// The slowest call of each such stretch of time is considered for Latency::Unbeaten.
constexpr uint64_t StretchNs = 10'000'000;
/// Only the watcher can tell which untimed function a slow call was in, so it looks this often.
constexpr uint64_t WatcherPauseNs = 1'000'000;

Latency *histogramOf(Thread &Me, const Function &Fn) {
  auto *Set = sectionOfThread<ThreadLatencies>(Me);
  if (!Set)
    return nullptr;
  return findOrAdd(
      Set->ByFunction, Fn.Hash, [&](const Latency &Old) { return Old.Fn == &Fn; },
      [&] {
        auto *New = load(HistogramsMade) < MostHistograms ? allocateExtra<Latency>(Me) : nullptr;
        if (New) {
          fetchAdd(HistogramsMade, 1);
          New->Fn = &Fn;
          pushOnList(Set->Newest, *New);
        }
        return New;
      });
}

void write(SlowCall &Place, const SlowCall &Call) {
  store(Place.Ticks, 0);
  store(Place.EndTicks, Call.EndTicks);
  store(Place.Path, Call.Path);
  store(Place.Culprit, Call.Culprit);
  store(Place.CulpritTicks, Call.CulpritTicks);
  store(Place.Tid, Call.Tid);
  store(Place.IsEstimated, Call.IsEstimated);
  store(Place.Ticks, Call.Ticks);
}

SlowCall &quickestOfSlowest(Latency &Record) {
  return *std::min_element(
      std::begin(Record.Slowest), std::end(Record.Slowest),
      [](const SlowCall &First, const SlowCall &Second) { return First.Ticks < Second.Ticks; });
}

/// If all are in use, the oldest makes way. It is the slowest of them, and so likely in Slowest.
void addUnbeaten(Latency &Record, const SlowCall &Call) {
  SlowCall *Place = Record.Unbeaten;
  for (SlowCall &Old : Record.Unbeaten) {
    if (Old.Ticks != 0 && Old.Ticks <= Call.Ticks)
      store(Old.Ticks, 0);
    if (Place->Ticks != 0 && (Old.Ticks == 0 || Old.EndTicks < Place->EndTicks))
      Place = &Old;
  }
  write(*Place, Call);
}

/// The stretch includes Now.
uint64_t longestInStretch(const Latency &Record, uint64_t Now) {
  uint64_t Start = std::min(Record.StretchEnd - ticksIn(StretchNs), Now);
  uint64_t Longest = 0;
  for (const SlowCall &Call : Record.Unbeaten)
    Longest = Call.EndTicks >= Start ? std::max(Longest, Call.Ticks) : Longest;
  return Longest;
}

[[gnu::noinline]] void considerCall(FollowedPath &Watched, uint64_t Began, uint64_t Now) {
  Latency *Own = load(Watched.Own);
  // The profile may just have been lost, and the loops below must not start from null.
  if (!Own)
    return;
  Latency &Record = *Own;
  SlowCall Call = {Now - Began, Now, Watched.Path, nullptr, 0, Watched.Path->Tree->Tid, 0};
  findCulprit(Watched, Began, Call);
  if (SlowCall &Quickest = quickestOfSlowest(Record); Call.Ticks > Quickest.Ticks)
    write(Quickest, Call);
  if (Now > Record.StretchEnd)
    Record.StretchEnd = Now + ticksIn(StretchNs);
  addUnbeaten(Record, Call);
  Record.Floor = std::min(quickestOfSlowest(Record).Ticks, longestInStretch(Record, Now));
}

[[gnu::always_inline]] inline void addToHistogram(FollowedPath &Watched, Octave &Counts,
                                                  size_t Bucket, uint64_t Began, uint64_t Now) {
  Latency &Record = *Watched.Own;
  if (uint64_t *Earlier = Record.Uncounted; __builtin_expect(Earlier != nullptr, true))
    addLocally(*Earlier, 1UL);
  store(Record.Uncounted, &Counts.Calls[Bucket % BucketsPerOctave]);
  addLocally(Record.Ticks, Now - Began);
  if (__builtin_expect(Now - Began > Record.Floor || Now > Record.StretchEnd, false))
    considerCall(Watched, Began, Now);
}

[[gnu::noinline]] void addToNewOctave(FollowedPath &Watched, size_t Bucket, uint64_t Began,
                                      uint64_t Now) {
  Octave *&Place = Watched.Own->Octaves[Bucket / BucketsPerOctave];
  if (!replace(Place, nullptr, allocateExtra<Octave>(*Watched.Path->Tree)) || Place)
    addToHistogram(Watched, *Place, Bucket, Began, Now);
  else
    store(TheLatencyNames->WasCrowded, 1);
}

} // namespace

void startLatencies(Thread &First) {
  HistogramsMade = 0;
  startLatencyNames(First);
  if (TheLatencyNames)
    LongestWatcherPauseNs = WatcherPauseNs;
}

void considerForLatency(Node &New) {
  if (!TheLatencyNames || isInOverflow(&New))
    return;
  bool IsWanted = New.Head == &New && wantsLatency(*New.Fn);
  if (!IsWanted && (New.Parent->Latencies & NodeIsFollowed) == 0)
    return;
  Latency *Own = IsWanted ? histogramOf(*New.Tree, *New.Fn) : nullptr;
  if (follow(*New.Tree, New, Own))
    New.Latencies = Own ? NodeIsFollowed | NodeStaysTimed : NodeIsFollowed;
  if (IsWanted && (New.Latencies & NodeStaysTimed) == 0)
    store(TheLatencyNames->WasCrowded, 1);
}

void noteLatency(Node &Left, uint64_t Began, uint64_t Now) {
  auto *Followed = findSection<FollowedPath>(Left.Sections);
  // The inner calls of a recursion are part of the outermost, which is still open.
  if (__builtin_expect(!Followed || Left.OuterStart != 0 || Left.Head != &Left, false))
    return;
  if (Followed->ShareCount != 0)
    addTimedCall(*Followed, Now - Began);
  if (!Followed->Own || __builtin_expect(load(TheHeader->Pauses) % 2 != 0, false))
    return;
  size_t Bucket = bucketOf(Now - Began);
  if (Octave *Counts = Followed->Own->Octaves[Bucket / BucketsPerOctave])
    addToHistogram(*Followed, *Counts, Bucket, Began, Now);
  else
    addToNewOctave(*Followed, Bucket, Began, Now);
}

void watchLatencies() {
  static uint64_t LastRound;
  if (!TheLatencyNames)
    return;
  uint64_t Now = readClock();
  for (Thread *Other = load(TheHeader->NewestThread); Other; Other = Other->Previous)
    if (const Node *Here = load(Other->HasEnded) == 0 ? load(Other->LastSeen) : nullptr)
      addSighting(*Here, Now - LastRound, Now);
  LastRound = Now;
}

} // namespace tally::rt
