// See since_reset.h.

#include "rt/print/since_reset.h"

#include "rt/format/interval.h"
#include "rt/store/mapping.h"

namespace tally::rt {

Image liveRecords() {
  // Other threads may link records past the mapping's present end while it is being read.
  constexpr uint64_t Growth = uint64_t{16} << 20;
  return {TheHeader, mappedSize() + Growth};
}

RecordsSinceReset::RecordsSinceReset() : Records(TheHeader, mappedSize()) {
  Scratch Reset = copyLastReset(liveRecords());
  if (Reset.bytes())
    Copy = IntervalMaker::make(liveRecords(), Reset.mark(), nullptr, mappedSize);
  if (!Copy.bytes())
    return;
  Records = Image(Copy.bytes(), Copy.size());
  SkippedNs = nsSinceStart(*TheHeader, Reset.mark()->Ticks);
}

} // namespace tally::rt
