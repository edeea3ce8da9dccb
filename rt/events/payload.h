// Copies a log line's arguments into the form that format.h describes.

#ifndef TALLY_RT_EVENTS_PAYLOAD_H
#define TALLY_RT_EVENTS_PAYLOAD_H

#include "rt/events/ring.h"
#include "rt/format/event_format.h"

namespace tally::rt {

struct Payload {
  /// One word is kept free, for the duration of a mark.
  static constexpr uint32_t Capacity = layout::MaxPayloadWords - 1;
  uint64_t Words[Capacity];
  uint32_t Size = 0;
};

/// For a format that the profile has no copy of. Returns as much of it as was added.
std::string_view addFormat(Recorder &Own, const char *Format, Payload &Into);
/// Each argument is a word, a double's bits or a string's address.
void addArguments(Recorder &Own, const events::Signature &Takes, const uint64_t *Arguments,
                  Payload &Into);

} // namespace tally::rt

#endif
