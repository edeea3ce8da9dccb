// What samples in the probes' shared routines say of their cost. That shows what counts cannot:
// how long the probes wait for memory.

#ifndef TALLY_DRIVER_READER_SAMPLES_PROBE_TIME_H
#define TALLY_DRIVER_READER_SAMPLES_PROBE_TIME_H

#include "driver/reader/samples/sample_reader.h"

namespace tally::reader {

/// Raises the estimate that the thread has from its counts.
void reviseOverhead(llvm::ArrayRef<Sample> Samples, FrameReader &Frames, model::Thread &Thread);

} // namespace tally::reader

#endif
