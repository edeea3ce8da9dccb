// Evens out the times of short light functions by their counts, where samples are scarce.
//
// A second has a few hundred samples. In a program with many small functions, chance then decides
// which of them get a sample's 4 ms and which get nothing, though each was called a million times.
// So a function with few samples has its time drawn towards what its numbers of calls suggest. One
// with many samples keeps them, and so does one whose calls are too few to explain any.

#ifndef TALLY_DRIVER_READER_LIGHT_SCARCE_SAMPLES_H
#define TALLY_DRIVER_READER_LIGHT_SCARCE_SAMPLES_H

#include "driver/reader/decode/catalog_access.h"

namespace tally::reader {

/// The thread's paths have been joined with its counts. ShareOfReport, from 0 to 1, says how much
/// to do: chance cancels out in a sum of many threads, but an error in what counts suggest does
/// not.
void evenOutScarceSamples(double ShareOfReport, const CatalogAccess &Code, model::Thread &Thread);

} // namespace tally::reader

#endif
