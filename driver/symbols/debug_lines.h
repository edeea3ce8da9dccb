// Finds the lines and inlined functions of addresses in DWARF.

#ifndef TALLY_DRIVER_SYMBOLS_DEBUG_LINES_H
#define TALLY_DRIVER_SYMBOLS_DEBUG_LINES_H

#include "driver/symbols/elf_files.h"
#include "driver/symbols/name_index.h"

namespace tally::symbols {

/// Into already has the addresses' symbols.
void addLines(const ElfFile &File, llvm::ArrayRef<uint64_t> Sorted, NameIndex &Names,
              BinarySymbols &Into);

} // namespace tally::symbols

#endif
