// Readable names for symbols, in bounded time and space.

#ifndef TALLY_PASS_SHARED_NAMES_DEMANGLE_H
#define TALLY_PASS_SHARED_NAMES_DEMANGLE_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tally {

/// The demangler recurses as deep as a symbol is long.
constexpr size_t MaxDemangledSymbolBytes = 8192;
/// A short symbol can refer to its own parts so often that its name would fill the memory.
constexpr size_t MaxDemangledNameBytes = size_t{1} << 20;

/// The symbol itself if it is not one of C++ or of Fortran, or is past the limits.
std::string demangle(llvm::StringRef Symbol);

} // namespace tally

#endif
