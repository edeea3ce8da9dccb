// How an event's line looks, whether the runtime prints it or `tally report`.

#ifndef TALLY_RT_FORMAT_EVENT_WORDING_H
#define TALLY_RT_FORMAT_EVENT_WORDING_H

#include "rt/format/events.h"
#include "rt/format/wording.h"

namespace tally::wording {

/// 1.234567
template <typename Sink> void writeSeconds(Sink &Out, uint64_t Ns) {
  writeScaled(Out, Ns / 1000, 1'000'000);
}

constexpr const char *signOf(layout::EventKind Kind) {
  constexpr const char *Signs[] = {"", "{ ", "} ", "> ", "< "};
  return Signs[static_cast<size_t>(Kind)];
}

constexpr size_t indentOf(size_t Depth) {
  constexpr size_t Deepest = 24;
  return 2 * (Depth < Deepest ? Depth : Deepest);
}

} // namespace tally::wording

#endif
