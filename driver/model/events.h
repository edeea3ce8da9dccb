// What the flight recorder kept of a process.

#ifndef TALLY_DRIVER_MODEL_EVENTS_H
#define TALLY_DRIVER_MODEL_EVENTS_H

#include "rt/format/events.h"

#include <string>
#include <vector>

namespace tally::model {

struct Event {
  uint64_t TimeNs = 0;     // since its process started
  uint64_t DurationNs = 0; // of the mark or call that it ends
  int32_t Tid = 0;
  uint32_t Depth = 0; // the marks and traced calls that are open around it
  layout::EventKind Kind = layout::EventKind::Log;
  uint32_t Fn = 0;  // the FunctionId of an entry or exit
  std::string Text; // of the other kinds; any bytes
};

struct EventLog {
  std::vector<Event> Kept; // thread after thread, and oldest first in each
  uint64_t Overwritten = 0;
};

} // namespace tally::model

#endif
