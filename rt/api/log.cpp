// The flight recorder's part of <tally/tally.h>.

#include "rt/events/formats.h"
#include "rt/events/payload.h"
#include "rt/events/spans.h"
#include "rt/include/tally/tally.h"
#include "rt/print/last_events.h"

#include <climits>
#include <cstdarg>

namespace tally::rt {
namespace {

using events::ArgumentType;
using layout::EventKind;

uint64_t bitsOf(double Number) { return __builtin_bit_cast(uint64_t, Number); }

void takeArguments(Recorder &Own, const events::Signature &Takes, va_list List, Payload &Into) {
  uint64_t Arguments[events::MaxArguments];
  for (int I = 0; I < Takes.Count; ++I) {
    if (Takes.Parameters[I].Type == ArgumentType::Double)
      Arguments[I] = bitsOf(va_arg(List, double));
    else if (Takes.Parameters[I].Type == ArgumentType::LongDouble)
      callLibc([&] { Arguments[I] = bitsOf(static_cast<double>(va_arg(List, long double))); });
    else
      Arguments[I] = va_arg(List, uint64_t);
  }
  addArguments(Own, Takes, Arguments, Into);
}

/// Returns the event's subject.
const layout::Text *fillPayload(Recorder &Own, const KnownFormat *Known, const char *Format,
                                va_list List, Payload &Into) {
  if (Known)
    takeArguments(Own, Known->Takes, List, Into);
  else
    takeArguments(Own, events::Signature(addFormat(Own, Format, Into)), List, Into);
  return Known ? Known->Chars : nullptr;
}

[[gnu::noinline]] void logAnything(Recorder &Own, const KnownFormat *Known, const char *Format,
                                   va_list List) {
  Payload Arguments;
  const layout::Text *Subject = fillPayload(Own, Known, Format, List, Arguments);
  writeEvent(Own, EventKind::Log, Subject, Arguments.Words, Arguments.Size);
}

/// With a fixed count, the loops over the payload unroll.
template <uint32_t Count>
[[gnu::always_inline]] inline void logWords(Recorder &Own, const KnownFormat &Known,
                                            const uint64_t *Words) {
  if constexpr (Count < layout::FirstCellPayload)
    if (Known.Takes.Count != Count)
      return logWords<Count + 1>(Own, Known, Words);
  writeEvent(Own, EventKind::Log, Known.Chars, Words, Count);
}

} // namespace

extern "C" {

TALLY_API_ void tally_log_(const char *Format, ...) {
  Recorder *Own = currentRecorder();
  if (!Own)
    return;
  const KnownFormat *Known = findFormat(*Own->Owner, Format);
  if (Known && Known->IsJustWords) {
    // All five come in registers, so reading more than were passed is harmless, and takes no test.
    va_list Registers;
    va_start(Registers, Format);
    uint64_t Words[layout::FirstCellPayload];
#pragma GCC unroll 5
    for (uint64_t &Word : Words)
      Word = va_arg(Registers, uint64_t);
    va_end(Registers);
    return logWords<0>(*Own, *Known, Words);
  }
  va_list List;
  va_start(List, Format);
  logAnything(*Own, Known, Format, List);
  va_end(List);
}

TALLY_API_ int tally_mark_begin_(const char *Format, ...) {
  Recorder *Own = currentRecorder();
  if (!Own)
    return INT_MAX;
  va_list List;
  va_start(List, Format);
  Payload Arguments;
  const layout::Text *Subject =
      fillPayload(*Own, findFormat(*Own->Owner, Format), Format, List, Arguments);
  va_end(List);
  return static_cast<int>(beginMark(*Own, Subject, Arguments));
}

TALLY_API_ void tally_mark_end_(const int *Mark) {
  if (Recorder *Own = Mark ? currentRecorder() : nullptr)
    endMarks(*Own, static_cast<uint64_t>(*Mark));
}

TALLY_API_ void tally_print_events(int Count) {
  if (Count <= 0 || !currentThread())
    return;
  callLibc([&] {
    Transcript Out;
    addLastEvents(Out, static_cast<uint64_t>(Count));
    Out.print(Transcript::Patience::Endless);
  });
}

} // extern "C"

} // namespace tally::rt
