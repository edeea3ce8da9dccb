// Gives names, lines and inlined functions to addresses in a binary, from local files alone.

#ifndef TALLY_DRIVER_SYMBOLS_SYMBOLIZE_H
#define TALLY_DRIVER_SYMBOLS_SYMBOLIZE_H

#include "driver/support/problem.h"
#include "driver/symbols/binary_symbols.h"

#include <optional>

namespace tally::symbols {

constexpr const char *SystemDebugFolder = "/usr/lib/debug";

/// Addresses are those of the ELF file, in any order. Calls share nothing, so they may run at once.
BinarySymbols symbolize(const BinaryId &Binary, llvm::ArrayRef<uint64_t> Addresses, Detail Level,
                        llvm::StringRef DebugFolder = SystemDebugFolder);

/// Why some names or lines are unknown, if there is a reason.
std::optional<Problem> shortcomingOf(const BinarySymbols &Symbols);

} // namespace tally::symbols

#endif
