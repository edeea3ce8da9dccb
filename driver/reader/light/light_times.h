// Gives times to what light probes have counted, once that is joined with the sampled paths.

#ifndef TALLY_DRIVER_READER_LIGHT_LIGHT_TIMES_H
#define TALLY_DRIVER_READER_LIGHT_LIGHT_TIMES_H

#include "driver/model/profile.h"
#include "driver/reader/samples/shares.h"

namespace tally::reader {

/// Given and Taken have an amount for each path, and the same sum. CPU times and totals follow.
void moveSelfTimes(const Amounts &Given, const Amounts &Taken, std::vector<model::Path> &Paths);

/// Shares each light function's overhead among its paths. With IsNet it then moves to the root.
void settleLightOverhead(model::Thread &Thread, bool IsNet);

} // namespace tally::reader

#endif
