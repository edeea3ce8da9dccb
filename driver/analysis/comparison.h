// What changed between two profiles, function by function.

#ifndef TALLY_DRIVER_ANALYSIS_COMPARISON_H
#define TALLY_DRIVER_ANALYSIS_COMPARISON_H

#include "driver/analysis/query.h"

namespace tally::analysis {

/// A figure that is counted, so that it is the same whenever a program does the same.
struct Count {
  const char *Name;  // on the command line
  const char *Key;   // in JSON and CSV
  const char *Title; // in text
  uint64_t &(*In)(FunctionRow &Row);
  bool IsOfHeap = false;

  uint64_t of(const FunctionRow &Row) const { return In(const_cast<FunctionRow &>(Row)); }
};

template <CallKind Kind> uint64_t &callsMade(FunctionRow &Row) {
  return Row.Made[static_cast<size_t>(Kind)];
}

inline constexpr Count Counts[] = {
    {"calls", "calls", "calls", [](FunctionRow &Row) -> auto & { return Row.Sum.Calls; }},
    {"direct", "direct_calls", "direct calls", callsMade<CallKind::Direct>},
    {"virtual", "virtual_calls", "virtual calls", callsMade<CallKind::Virtual>},
    {"indirect", "indirect_calls", "indirect calls", callsMade<CallKind::Indirect>},
    {"native", "native_calls", "native calls", callsMade<CallKind::Native>},
    {"special", "special_calls", "special calls", callsMade<CallKind::Special>},
    {"allocations", "alloc_count", "allocations",
     [](FunctionRow &Row) -> auto & { return Row.Sum.Heap.Allocations; }, true},
    {"bytes", "alloc_bytes", "bytes allocated",
     [](FunctionRow &Row) -> auto & { return Row.Sum.Heap.Bytes; }, true},
    {"live-bytes", "live_bytes", "bytes still live",
     [](FunctionRow &Row) -> auto & { return Row.Sum.Heap.LiveBytes; }, true},
};

constexpr uint64_t distance(uint64_t A, uint64_t B) { return A > B ? A - B : B - A; }

struct TimeChange {
  uint64_t OldNs = 0;
  uint64_t NewNs = 0;
  uint64_t NoiseNs = 0;  // how far apart the two could be by chance
  bool IsReal = false;   // they are further apart than that
  bool IsOfSets = false; // the noise was measured, so it bounds the error of the change
};

enum class Fate : uint8_t { Same, Changed, Added, Removed };

/// The row of a side that lacks the function is zero.
struct Change {
  Fate Is = Fate::Same;
  FunctionRow Old;
  FunctionRow New;
  TimeChange Self;
  TimeChange Total;
  std::array<uint64_t, std::size(Counts)> CountNoise = {}; // only sets of runs show any

  uint64_t noiseOf(const Count &Figure) const { return CountNoise[&Figure - Counts]; }
  bool hasChanged(const Count &Figure) const {
    return distance(Figure.of(Old), Figure.of(New)) > noiseOf(Figure);
  }
};

/// The nanoseconds that the change is worth: its self time's, or that of the calls that came or
/// went.
double impactOf(const Change &One);

struct Comparison {
  bool HasTimes = false;       // on both sides
  bool HasHeap = false;        // on both sides
  bool IsEvenlyScaled = false; // the same work took another time, in all functions alike
  bool LeavesOutWaits = false; // for a core: times are CPU time and time spent blocked
  size_t OldRuns = 1;
  size_t NewRuns = 1;
  std::vector<const Count *> Known; // those of Counts that both sides have
  Change Sum;                       // of all Functions; it has no Total
  std::vector<Change> Functions;    // in no order

  bool isOfSets() const { return OldRuns > 1 || NewRuns > 1; }
};

/// Whether the calls stayed the same while all times changed by one factor. Another machine or
/// another load does that, and a change to the program seldom does.
bool isEvenlyScaled(const Comparison &Found);

struct ComparedProfile {
  const model::Profile &Whole;
  model::Names &Names;
};

void addTo(FunctionRow &Sum, const FunctionRow &More);

/// Of the functions that Wanted's filters keep.
Comparison compare(const ComparedProfile &Old, const ComparedProfile &New, const Query &Wanted);

} // namespace tally::analysis

#endif
