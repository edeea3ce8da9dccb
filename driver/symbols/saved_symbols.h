// BinarySymbols as JSON, for merged profiles.

#ifndef TALLY_DRIVER_SYMBOLS_SAVED_SYMBOLS_H
#define TALLY_DRIVER_SYMBOLS_SAVED_SYMBOLS_H

#include "driver/symbols/binary_symbols.h"

#include "llvm/Support/Error.h"

namespace tally::symbols {

std::string saveSymbols(const BinarySymbols &Symbols);
/// Text may be anything. In a result, every index of a name or a file is in range.
llvm::Expected<BinarySymbols> loadSymbols(llvm::StringRef Text);

} // namespace tally::symbols

#endif
