// Reads the filter files of TAU and of Score-P. Its first keyword tells which a file is.

#ifndef TALLY_PASS_SHARED_FILTER_FILTER_FILE_H
#define TALLY_PASS_SHARED_FILTER_FILTER_FILE_H

#include "pass/shared/filter/filter.h"

#include "llvm/Support/Error.h"

namespace tally::filter {

constexpr size_t MaxFileBytes = size_t{16} << 20;
constexpr size_t MaxPatternBytes = size_t{64} << 10;
constexpr size_t MaxSlowRules = 10'000;

llvm::Expected<std::string> readFilterFile(llvm::StringRef Path);

/// An error starts with "Path:LINE: ", and ends with what to do.
llvm::Expected<Filter> parseFilterFile(llvm::StringRef Text, llvm::StringRef Path);

} // namespace tally::filter

#endif
