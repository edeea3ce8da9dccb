// Finds the lines of OpenMP's constructs and of MPI's calls in code without probes, from the
// binaries themselves.

#ifndef TALLY_DRIVER_READER_CODE_PLACES_H
#define TALLY_DRIVER_READER_CODE_PLACES_H

#include "driver/model/profile.h"
#include "driver/reader/samples/binaries.h"

namespace tally::reader {

/// Code whose binary is gone, has changed or has no symbols is named by its address.
void placeUnprobedCode(SampledBinaries &Binaries, model::Profile &Whole);

} // namespace tally::reader

#endif
