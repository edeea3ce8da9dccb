// Reads a rank's timeline: when it started and finished with MPI, and its log of arrivals.

#ifndef TALLY_DRIVER_READER_DECODE_ARRIVAL_READER_H
#define TALLY_DRIVER_READER_DECODE_ARRIVAL_READER_H

#include "driver/reader/decode/thread_reader.h"

namespace tally::reader {

/// Sites has the index in Into.Sites of each account in the image. False if the log is damaged.
bool readTimeline(const Image &Records, ThreadReader &Reader,
                  const llvm::DenseMap<const layout::MpiAccount *, uint32_t> &Sites,
                  model::Communication &Into);

} // namespace tally::reader

#endif
