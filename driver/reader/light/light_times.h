// Gives times to what light probes have counted, once that is joined with the sampled paths.

#ifndef TALLY_DRIVER_READER_LIGHT_LIGHT_TIMES_H
#define TALLY_DRIVER_READER_LIGHT_LIGHT_TIMES_H

#include "driver/model/profile.h"

namespace tally::reader {

/// Shares each light function's overhead among its paths. With IsNet it then moves to the root.
void settleLightOverhead(model::Thread &Thread, bool IsNet);

} // namespace tally::reader

#endif
