// Reads a profile's samples of memory, trusting none of them.

#ifndef TALLY_DRIVER_READER_DECODE_MEMORY_READER_H
#define TALLY_DRIVER_READER_DECODE_MEMORY_READER_H

#include "driver/reader/decode/thread_reader.h"

namespace tally::reader {

/// Returns false if a record made no sense and was left out.
bool readMemory(const Image &Records, ThreadReader &Functions, model::Memory &Into);

} // namespace tally::reader

#endif
