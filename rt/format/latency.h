// The records of TALLY_LATENCY, and the arithmetic of their histograms.
//
//   Header::Sections ─► LatencyNames
//   Thread::Sections ─► ThreadLatencies ─► Latency... ─► Octave...

#ifndef TALLY_RT_FORMAT_LATENCY_H
#define TALLY_RT_FORMAT_LATENCY_H

#include "rt/format/atomics.h"
#include "rt/format/section_kinds.h"

namespace tally::layout {

/// Each doubling of a duration has 32 buckets, so a bucket's middle is within 1.6% of all in it.
constexpr unsigned BucketBits = 5;
constexpr size_t BucketsPerOctave = size_t{1} << BucketBits;
/// The first octave has a bucket for each of the durations below 32 ticks. The last bucket of all
/// takes what is longer than 2^51 ticks, which is over a week.
constexpr size_t OctaveCount = 47;

constexpr size_t bucketOf(uint64_t Ticks) {
  constexpr size_t Last = (OctaveCount * BucketsPerOctave) - 1;
  auto Shift = static_cast<unsigned>(63 - __builtin_clzll(Ticks | BucketsPerOctave)) - BucketBits;
  size_t Bucket = (Shift * BucketsPerOctave) + (Ticks >> Shift);
  return Bucket < Last ? Bucket : Last;
}

constexpr uint64_t fewestTicksIn(size_t Bucket) {
  size_t Shift = Bucket < BucketsPerOctave ? 0 : (Bucket / BucketsPerOctave) - 1;
  return uint64_t{Bucket - (Shift * BucketsPerOctave)} << Shift;
}

constexpr uint64_t middleTicksOf(size_t Bucket) {
  return (fewestTicksIn(Bucket) + fewestTicksIn(Bucket + 1) - 1) / 2;
}

struct Octave {
  uint64_t Calls[BucketsPerOctave];

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const { Sort.counters(Calls); }
};

/// Ticks is written last, and is 0 in an empty place.
struct SlowCall {
  uint64_t Ticks;
  uint64_t EndTicks;
  const Node *Path;    // of the call
  const Node *Culprit; // Path or a node below it: the deepest that took much of the time
  uint64_t CulpritTicks;
  int32_t Tid;
  uint32_t IsEstimated; // CulpritTicks rests on the watcher's looks

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.levels(Ticks, EndTicks, Path, Culprit, CulpritTicks, Tid, IsEstimated);
  }
};

constexpr size_t SlowestCalls = 10;

/// The durations of one thread's calls of one function or region. A recursion is one call.
struct Latency {
  Latency *Previous;
  Latency *Siblings[2]; // the links of the runtime's lookup tree
  const Function *Fn;
  uint64_t Ticks; // of all calls
  /// Runtime: a call is looked at if it is longer than Floor, or begins a new stretch of time.
  uint64_t Floor;
  uint64_t StretchEnd;
  /// The bucket that the latest call belongs in, which the next call adds it to. Readers must add
  /// it themselves. To store at an address that depends on the clock read just before would hold up
  /// all the loads that follow, for as long as another read takes.
  uint64_t *Uncounted;
  Octave *Octaves[OctaveCount]; // null until a call falls in one
  SlowCall Slowest[SlowestCalls];
  /// Calls that no later one has outlasted. They give an interval its slowest call, where those of
  /// the whole run came before it.
  SlowCall Unbeaten[22];

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Ticks);
    Sort.others(Previous, Siblings, Fn, Floor, StretchEnd, Uncounted, Octaves, Slowest, Unbeaten);
  }
};

/// The number of the bucket that Uncounted leads to, or NoBucket. Older files have a time there.
constexpr size_t NoBucket = SIZE_MAX;
inline size_t uncountedBucketOf(const Latency &Record) {
  auto Address = reinterpret_cast<uintptr_t>(rt::load(Record.Uncounted));
  for (size_t Index = 0; Index < OctaveCount; ++Index)
    if (auto Start = reinterpret_cast<uintptr_t>(Record.Octaves[Index]);
        Start != 0 && Address - Start < sizeof(Octave))
      return (Index * BucketsPerOctave) + ((Address - Start) / sizeof(uint64_t));
  return NoBucket;
}

/// Among a thread's sections.
struct ThreadLatencies {
  static constexpr SectionKind Is = SectionKind::ThreadLatencies;
  Section Head;
  Latency *Newest;
  Latency *ByFunction; // runtime
};

constexpr size_t MostLatencyNames = 64;

/// Among the header's sections, if TALLY_LATENCY was set.
struct LatencyNames {
  static constexpr SectionKind Is = SectionKind::LatencyNames;
  Section Head;
  uint64_t Matched;                    // a bit for each name that a function or region has had
  uint64_t WasCrowded;                 // memory ran out, and some calls are in no histogram
  const Text *Names[MostLatencyNames]; // null after the last
};

static_assert(sizeof(SlowCall) == 48 && sizeof(Latency) == 1976 && sizeof(LatencyNames) == 544);

} // namespace tally::layout

#endif
