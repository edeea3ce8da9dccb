// See api_tables.h.

#include "rt/print/api_tables.h"

#include "rt/calls/functions.h"
#include "rt/format/list_walk.h"
#include "rt/format/regions.h"
#include "rt/print/text.h"

#include <cstdio>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr size_t NumberWidth = 13;

void printSums(const ValueSums &Sums, const Node &Path) {
  auto Count = static_cast<double>(Sums.Count);
  double Shift = Sums.Sum / Count;
  double Deviation = __builtin_sqrt(std::max((Sums.SumOfSquares / Count) - (Shift * Shift), 0.0));
  Line Out;
  Out.alignRight(groupDigits(Sums.Count), NumberWidth);
  for (double Number : {Sums.Least, Sums.Most, Sums.First + Shift, Deviation}) {
    char Digits[32] = "";
    if (__builtin_isfinite(Number))
      snprintf(Digits, sizeof(Digits), "%.6g", Number);
    Out.alignRight(viewOf(Digits), NumberWidth);
  }
  (Out << "  "sv << viewOf(Sums.Name) << " in "sv).addName(Path.Fn);
}

void printTitles(const Thread &Record) {
  Line() << "tally: values of thread "sv << groupDigits(Record.Index) << ", by call path"sv;
  Line Out;
  for (std::string_view Title : {"count"sv, "min"sv, "max"sv, "mean"sv, "deviation"sv})
    Out.alignRight(Title, NumberWidth);
  Out << "  value"sv;
}

void printValues(const Image &Records, const Thread &Record) {
  bool HasTitles = false;
  ListWalk Lists(Records);
  Lists.forEach(Record.NewestNode, [&](const Node &Path) {
    Lists.forEachInSet<ValueSet>(Path.Sections, [&](const ValueSums &Sums) {
      if (load(Sums.Count) == 0)
        return;
      if (!std::exchange(HasTitles, true))
        printTitles(Record);
      printSums(Sums, Path);
    });
  });
}

void printFaults(const Image &Records, const Thread &Record) {
  ListWalk(Records).forEachInSet<FaultSet>(Record.Sections, [&](const RegionFaults &Faults) {
    if (Faults.MissingEnds + Faults.StrayEnds != 0)
      Line() << "tally: region '"sv << viewOf(Faults.Name) << "': "sv
             << groupDigits(Faults.MissingEnds) << " missing and "sv
             << groupDigits(Faults.StrayEnds) << " stray ends were mended on thread "sv
             << groupDigits(Record.Index);
  });
}

} // namespace

void printValuesAndFaults(const Image &Records, const ThreadWalk<ScratchVector> &Walk) {
  for (const Thread *Record : Walk.threads()) {
    printValues(Records, *Record);
    printFaults(Records, *Record);
  }
  if (Walk.pausedNs() != 0)
    Line() << "tally: timing was paused for "sv << formatTime(Walk.pausedNs());
}

} // namespace tally::rt
