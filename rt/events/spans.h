// Events that come in pairs: scoped marks, and the calls that TALLY_TRACE records.
//
// A thread keeps those that are open on stacks, so that an end can say what it ends and how long
// that took, even when the beginning has been overwritten.

#ifndef TALLY_RT_EVENTS_SPANS_H
#define TALLY_RT_EVENTS_SPANS_H

#include "rt/format/layout.h"

namespace tally::rt {

struct Recorder;
struct Payload;

/// Returns how many marks were open before.
uint64_t beginMark(Recorder &Own, const layout::Text *Format, const Payload &Arguments);
/// Ends marks until Depth are open, as a longjmp may have skipped some ends.
void endMarks(Recorder &Own, uint64_t Depth);

// See rt/calls/observers.h.
void traceHandOver();
void traceEntry(layout::Thread &Me, layout::Node &Callee, uint64_t Now);
void traceReturn(layout::Node &Left, layout::Node &Caller, uint64_t Now);

} // namespace tally::rt

#endif
