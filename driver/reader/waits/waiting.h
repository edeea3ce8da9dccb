// Works out how much of each site's time in MPI went on partners that had not arrived.

#ifndef TALLY_DRIVER_READER_WAITS_WAITING_H
#define TALLY_DRIVER_READER_WAITS_WAITING_H

#include "driver/model/profile.h"

namespace tally::reader {

/// Fills in the waiting of the profile's sites and ranks, and its delays. Then drops the logs.
void settleWaiting(model::Profile &Whole);

} // namespace tally::reader

#endif
