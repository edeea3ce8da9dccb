// Looks up the lines of a profile's hits, and says what is not known of its code.

#ifndef TALLY_DRIVER_READER_SAMPLES_LINE_TABLE_H
#define TALLY_DRIVER_READER_SAMPLES_LINE_TABLE_H

#include "driver/model/profile.h"
#include "driver/reader/samples/binaries.h"

namespace tally::reader {

/// Fills in UnknownCode and, if Binaries has lines, Source. Whole has all its processes.
void describeSampledCode(SampledBinaries &Binaries, model::Profile &Whole);
/// For a profile that was read with hits but without lines. Keeps the hits of the functions that
/// are hot, by model::isHot(), and looks up their lines. Nobody asked for those, so nothing is said
/// of any that are missing.
void describeHotFunctions(SampledBinaries &Binaries, model::Profile &Whole);

} // namespace tally::reader

#endif
