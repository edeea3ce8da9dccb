// Reads the records of a rank's communication.

#ifndef TALLY_DRIVER_READER_DECODE_MPI_READER_H
#define TALLY_DRIVER_READER_DECODE_MPI_READER_H

#include "driver/reader/decode/thread_reader.h"

namespace tally::reader {

/// Into has its threads and its wall time. Returns false if some records made no sense.
bool readCommunication(const Image &Records, ThreadReader &Reader, CatalogAccess &Code,
                       model::Process &Into);

} // namespace tally::reader

#endif
