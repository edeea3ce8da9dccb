// Gives times to what light probes have counted, once that is joined with the sampled paths.

#ifndef TALLY_DRIVER_READER_LIGHT_LIGHT_TIMES_H
#define TALLY_DRIVER_READER_LIGHT_LIGHT_TIMES_H

#include "driver/model/profile.h"

namespace tally::reader {

/// Shares each light function's overhead among its paths. With IsNet it then moves to the root.
void settleLightOverhead(model::Thread &Thread, bool IsNet);

/// The sites from one function to another share the time that samples saw there by their calls.
void settleLightSiteTimes(model::Thread &Thread);

} // namespace tally::reader

#endif
