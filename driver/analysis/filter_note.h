// Tells the user when the filters of a build are why its profile has no probed function.

#ifndef TALLY_DRIVER_ANALYSIS_FILTER_NOTE_H
#define TALLY_DRIVER_ANALYSIS_FILTER_NOTE_H

#include "driver/model/profile.h"

#include <string>
#include <vector>

namespace tally::analysis {

void addNoteOnFilters(const model::Profile &Whole, std::vector<std::string> &Notes);

} // namespace tally::analysis

#endif
