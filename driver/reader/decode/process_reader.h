// Turns the records of one profile into a process of the model.

#ifndef TALLY_DRIVER_READER_DECODE_PROCESS_READER_H
#define TALLY_DRIVER_READER_DECODE_PROCESS_READER_H

#include "driver/model/profile.h"
#include "driver/reader/decode/elf_symbols.h"
#include "rt/image.h"

namespace tally::reader {

/// Adds to Into's catalog alone, and to Losses whatever could not be read. While the catalog is
/// frozen, many threads are in here at once.
model::Process decodeProcess(const Image &Records, llvm::StringRef Path, bool IsLive,
                             ElfSymbols &Symbols, model::Profile &Into,
                             std::vector<Problem> &Losses, bool ReadsEvents = true);

/// Adds one process to Into, and to its losses whatever could not be read.
void readProcess(const Image &Records, llvm::StringRef Path, bool IsLive, ElfSymbols &Symbols,
                 model::Profile &Into);

} // namespace tally::reader

#endif
