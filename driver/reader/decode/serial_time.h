// Works out how long the threads that start parallel regions were outside them, and in what.

#ifndef TALLY_DRIVER_READER_DECODE_SERIAL_TIME_H
#define TALLY_DRIVER_READER_DECODE_SERIAL_TIME_H

#include "driver/model/openmp.h"
#include "driver/reader/decode/catalog_access.h"

#include <map>

namespace tally::reader {

/// ParallelNs has, by their indices, the threads that started outermost regions, with the wall time
/// of those.
void addSerialTime(const model::Process &Of, const std::map<uint32_t, uint64_t> &ParallelNs,
                   CatalogAccess &Code, model::OpenMp &Into);

} // namespace tally::reader

#endif
