// What a reader of the report must know to trust its figures.

#ifndef TALLY_DRIVER_ANALYSIS_NOTES_H
#define TALLY_DRIVER_ANALYSIS_NOTES_H

#include "driver/model/profile.h"

namespace tally::analysis {

/// A full disk may damage the files of thousands of ranks.
constexpr size_t MostLossesNamed = 20;

/// Whether some calls are missing from the counts.
bool isPartial(const model::Profile &Whole);

/// Plain sentences, each saying what was given up and what to do about it.
std::vector<std::string> notesOn(const model::Profile &Whole);

} // namespace tally::analysis

#endif
