// Says which part of a run a report is of.

#ifndef TALLY_DRIVER_ANALYSIS_INTERVALS_H
#define TALLY_DRIVER_ANALYSIS_INTERVALS_H

#include "driver/model/profile.h"

namespace tally::analysis {

inline bool isWhole(const model::Interval &Covers) {
  return Covers.From.empty() && Covers.To.empty() && !Covers.IsAfterReset;
}

/// Adds nothing if it is of the whole life of every process.
void addNoteOnInterval(const model::Profile &Whole, std::vector<std::string> &Notes);

} // namespace tally::analysis

#endif
