// Reads the flight recorder's rings.

#ifndef TALLY_DRIVER_READER_DECODE_EVENT_READER_H
#define TALLY_DRIVER_READER_DECODE_EVENT_READER_H

#include "driver/reader/decode/thread_reader.h"

namespace tally::reader {

model::EventLog readEvents(const Image &Records, llvm::ArrayRef<const layout::Thread *> Threads,
                           ThreadReader &Functions);

} // namespace tally::reader

#endif
