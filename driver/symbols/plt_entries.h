// Finds out where each entry of a PLT leads, from the slot that it jumps through.
//
// LLVM can do so too, but only with each target's machine code library, whose start-up would slow
// down every tally command.

#ifndef TALLY_DRIVER_SYMBOLS_PLT_ENTRIES_H
#define TALLY_DRIVER_SYMBOLS_PLT_ENTRIES_H

#include "driver/symbols/elf_files.h"

namespace tally::symbols {

struct PltEntry {
  uint64_t Start;
  uint64_t End;
  llvm::StringRef Name;
  uint64_t Resolver = 0; // in place of a name, for an ifunc of the binary's own
};

std::vector<PltEntry> findPltEntries(const ElfFile &File);

} // namespace tally::symbols

#endif
