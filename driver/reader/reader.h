// Reads profiles into the model. Whatever their bytes are, the model is consistent, and time and
// memory stay in proportion to their size.

#ifndef TALLY_DRIVER_READER_READER_H
#define TALLY_DRIVER_READER_READER_H

#include "driver/model/profile.h"
#include "driver/reader/elf_symbols.h"
#include "driver/reader/runs.h"

namespace tally::reader {

/// Adds one process to Into, and to its losses whatever could not be read.
void readProcess(const Image &Records, llvm::StringRef Path, bool IsLive, ElfSymbols &Symbols,
                 model::Profile &Into);

/// Has no processes if no file could be read. A file that is selected twice counts once.
model::Profile readProfile(const Selection &Chosen, bool IsNet);

} // namespace tally::reader

#endif
