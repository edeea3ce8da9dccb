// Reads what a profile says of its setting and of its place in a job.

#ifndef TALLY_DRIVER_READER_DECODE_ABOUT_READER_H
#define TALLY_DRIVER_READER_DECODE_ABOUT_READER_H

#include "driver/reader/decode/catalog_access.h"
#include "rt/format/about.h"
#include "rt/format/image.h"

namespace tally::reader {

/// All zero if it says nothing.
layout::JobPlace placeOf(const Image &Records);

/// Returns false if some of the records make no sense.
bool readFacts(const Image &Records, CatalogAccess &Code, model::Process &Into);

/// Overwrites the secrets that an older runtime recorded, in a copy of a profile with a good
/// header.
void eraseSecrets(void *Bytes, size_t Size);

} // namespace tally::reader

#endif
