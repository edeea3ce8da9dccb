// Writes the file of `tally merge`.

#ifndef TALLY_DRIVER_READER_PACK_WRITER_H
#define TALLY_DRIVER_READER_PACK_WRITER_H

#include "driver/reader/runs/sources.h"

namespace tally::reader {

/// Run has at least one source. If one cannot be read, it fails, since a pack must be able to
/// stand in for the files that it was made from.
llvm::Error writePack(const Listing &Run, llvm::raw_ostream &Out);

} // namespace tally::reader

#endif
