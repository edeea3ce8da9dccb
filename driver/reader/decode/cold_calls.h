// The part of the probes' cost that comes of a program's size. The runtime rehearses its probes in
// warm caches, but a large program must fetch their code and their counters for many of its calls.

#ifndef TALLY_DRIVER_READER_DECODE_COLD_CALLS_H
#define TALLY_DRIVER_READER_DECODE_COLD_CALLS_H

#include "rt/format/thread_walk.h"

#include <vector>

namespace tally::reader {

/// What that adds to the estimate in Figures.
uint64_t coldCallsNs(const layout::Header &Header, const ThreadFigures<std::vector> &Figures);

} // namespace tally::reader

#endif
