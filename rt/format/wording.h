// What the runtime's tables and `tally report` must agree on: how numbers are written, and what
// counts as one function. It calls no library. A Sink takes characters, strings and uint64_t by <<.

#ifndef TALLY_RT_FORMAT_WORDING_H
#define TALLY_RT_FORMAT_WORDING_H

#include "rt/format/layout.h"

namespace tally::wording {

constexpr const char *NativeTag = " [native]";
constexpr const char *RegionTag = " [region]";

/// Whether functions with these flags and one symbol are the same, whichever files they are from.
constexpr bool isOnePerSymbol(uint8_t FunctionFlags) {
  return (FunctionFlags & (layout::FunctionIsInline | layout::FunctionIsNative)) != 0;
}

constexpr double shareOf(uint64_t Part, uint64_t Whole) {
  return Whole == 0 ? 0 : static_cast<double>(Part) / static_cast<double>(Whole);
}

/// Number must not be negative.
constexpr uint64_t rounded(double Number) {
  constexpr double Largest = 1e19;
  return (static_cast<uint64_t>(Number < Largest / 2 ? 2 * Number : Largest) + 1) / 2;
}

/// Number / Scale, with a decimal for each zero of Scale.
template <typename Sink> void writeScaled(Sink &Out, uint64_t Number, uint64_t Scale) {
  Out << Number / Scale << (Scale > 1 ? "." : "");
  while ((Scale /= 10) != 0)
    Out << Number / Scale % 10;
}

/// 1,234,567
template <typename Sink> void writeGrouped(Sink &Out, uint64_t Number) {
  uint64_t Group = 1;
  while (Number / Group >= 1000)
    Group *= 1000;
  Out << Number / Group;
  while ((Group /= 1000) != 0)
    Out << ',' << Number / Group / 100 % 10 << Number / Group / 10 % 10 << Number / Group % 10;
}

/// 1.23 ms, or ~1.2 ms for an estimate.
template <typename Sink> void writeDuration(Sink &Out, double Ns, bool IsEstimated) {
  Out << (IsEstimated ? "~" : "");
  if (Ns < 0.1) {
    Out << (Ns <= 0 ? "0 ns" : "<0.1 ns");
    return;
  }
  // Step is what the last digit stands for. It, Value and Unit are in tenths of a nanosecond.
  double Step = 1;
  while (rounded(10 * Ns / Step) >= (IsEstimated ? 100U : 1000U))
    Step *= 10;
  double Value = static_cast<double>(rounded(10 * Ns / Step)) * Step;
  constexpr const char *UnitNames[] = {" ns", " us", " ms", " s", nullptr};
  const char *const *Name = UnitNames;
  double Unit = 10;
  for (; Name[1] && Value >= 1000 * Unit; ++Name)
    Unit *= 1000;
  uint64_t Scale = Step < Unit ? rounded(Unit / Step) : 1;
  writeScaled(Out, rounded(Value / Unit * static_cast<double>(Scale)), Scale);
  Out << *Name;
}

/// 12.3%, or 12% without HasDecimal. Only none is 0%, and only all is 100%.
template <typename Sink> void writePercentage(Sink &Out, double Share, bool HasDecimal) {
  uint64_t Scale = HasDecimal && Share > 0 && Share != 1 ? 10 : 1;
  uint64_t Number = rounded(100 * Share * static_cast<double>(Scale));
  if (Number == 0 && Share > 0) {
    Out << '<';
    ++Number;
  } else if (Number == 100 * Scale && Share < 1) {
    --Number;
  }
  writeScaled(Out, Number, Scale);
  Out << '%';
}

/// The share of an estimate has two digits, as its time has.
constexpr bool shareHasDecimal(double Share, bool IsEstimated) {
  return !IsEstimated || Share < 0.0995;
}

} // namespace tally::wording

#endif
