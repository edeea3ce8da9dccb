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
  uint64_t (*Of)(const FunctionRow &Row);
  bool IsOfHeap = false;
};

template <CallKind Kind> uint64_t callsMade(const FunctionRow &Row) {
  return Row.Made[static_cast<size_t>(Kind)];
}

inline constexpr Count Counts[] = {
    {"calls", "calls", "calls", [](const FunctionRow &Row) { return Row.Sum.Calls; }},
    {"direct", "direct_calls", "direct calls", callsMade<CallKind::Direct>},
    {"virtual", "virtual_calls", "virtual calls", callsMade<CallKind::Virtual>},
    {"indirect", "indirect_calls", "indirect calls", callsMade<CallKind::Indirect>},
    {"native", "native_calls", "native calls", callsMade<CallKind::Native>},
    {"special", "special_calls", "special calls", callsMade<CallKind::Special>},
    {"allocations", "alloc_count", "allocations",
     [](const FunctionRow &Row) { return Row.Sum.Heap.Allocations; }, true},
    {"bytes", "alloc_bytes", "bytes allocated",
     [](const FunctionRow &Row) { return Row.Sum.Heap.Bytes; }, true},
    {"live-bytes", "live_bytes", "bytes still live",
     [](const FunctionRow &Row) { return Row.Sum.Heap.LiveBytes; }, true},
};

constexpr uint64_t distance(uint64_t A, uint64_t B) { return A > B ? A - B : B - A; }

struct TimeChange {
  uint64_t OldNs = 0;
  uint64_t NewNs = 0;
  uint64_t NoiseNs = 0; // how far apart the two could be by chance
  bool IsReal = false;  // they are further apart than that
};

enum class Fate : uint8_t { Same, Changed, Added, Removed };

/// The row of a side that lacks the function is zero.
struct Change {
  Fate Is = Fate::Same;
  FunctionRow Old;
  FunctionRow New;
  TimeChange Self;
  TimeChange Total;
};

struct Comparison {
  bool HasTimes = false;            // on both sides
  bool HasHeap = false;             // on both sides
  bool IsEvenlyScaled = false;      // the same work took another time, in all functions alike
  std::vector<const Count *> Known; // those of Counts that both sides have
  Change Sum;                       // of all Functions; it has no Total
  std::vector<Change> Functions;    // in no order
};

struct ComparedProfile {
  const model::Profile &Whole;
  model::Names &Names;
};

/// Of the functions that Wanted's filters keep.
Comparison compare(const ComparedProfile &Old, const ComparedProfile &New, const Query &Wanted);

} // namespace tally::analysis

#endif
