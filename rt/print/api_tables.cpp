// See api_tables.h.

#include "rt/print/api_tables.h"

#include "rt/functions.h"
#include "rt/print/text.h"
#include "rt/regions/records.h"
#include "rt/sections.h"

#include <cstdio>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr size_t NumberWidth = 13;

void printSums(const ValueSums &Sums, const Node &Path) {
  auto Count = static_cast<double>(Sums.Count);
  double Shift = Sums.Sum / Count;
  double Deviation = std::max((Sums.SumOfSquares / Count) - (Shift * Shift), 0.0);
  // sqrt() would need libm.
  asm("sqrtsd %0, %0" : "+x"(Deviation));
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

void printValues(const Thread &Record) {
  bool HasTitles = false;
  for (const Node *Path = load(Record.NewestNode); Path; Path = Path->Previous) {
    const auto *Set = findSection<ValueSet>(Path->Sections, ValueSetKind);
    for (const ValueSums *Sums = Set ? load(Set->Newest) : nullptr; Sums; Sums = Sums->Previous) {
      if (load(Sums->Count) == 0)
        continue;
      if (!std::exchange(HasTitles, true))
        printTitles(Record);
      printSums(*Sums, *Path);
    }
  }
}

void printFaults(const Thread &Record) {
  const auto *Set = findSection<FaultSet>(Record.Sections, FaultSetKind);
  for (const RegionFaults *Faults = Set ? load(Set->Newest) : nullptr; Faults;
       Faults = Faults->Previous)
    Line() << "tally: region '"sv << viewOf(Faults->Name) << "': "sv
           << groupDigits(Faults->MissingEnds) << " missing and "sv
           << groupDigits(Faults->StrayEnds) << " stray ends were mended on thread "sv
           << groupDigits(Record.Index);
}

} // namespace

void printValuesAndFaults(const ThreadWalk<ScratchVector> &Records) {
  for (const Thread *Record : Records.threads()) {
    printValues(*Record);
    printFaults(*Record);
  }
  if (Records.pausedNs() != 0)
    Line() << "tally: timing was paused for "sv << formatTime(Records.pausedNs());
}

} // namespace tally::rt
