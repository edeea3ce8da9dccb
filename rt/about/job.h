// The process's rank, and the parallel job that it belongs to, as its launcher tells them.

#ifndef TALLY_RT_ABOUT_JOB_H
#define TALLY_RT_ABOUT_JOB_H

#include "rt/format/layout.h"

namespace tally::rt {

/// Comes before anything is printed, since a rank's lines carry its host and rank.
void findRank();
/// Needs the header's lineage, and open facts.
void recordJob(layout::Thread &Me);

} // namespace tally::rt

#endif
