// Reads the sections and the largest objects of the binaries that a profile's processes loaded.

#ifndef TALLY_DRIVER_READER_STATIC_DATA_H
#define TALLY_DRIVER_READER_STATIC_DATA_H

#include "driver/model/profile.h"

namespace tally::reader {

/// Fills in Whole.Binaries, with each build of each file once.
void readStaticData(model::Profile &Whole);

} // namespace tally::reader

#endif
