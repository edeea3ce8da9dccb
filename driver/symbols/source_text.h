// Reads the text of source lines, unless it may not be the text that was compiled.

#ifndef TALLY_DRIVER_SYMBOLS_SOURCE_TEXT_H
#define TALLY_DRIVER_SYMBOLS_SOURCE_TEXT_H

#include "driver/symbols/binary_symbols.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace tally::symbols {

constexpr uint64_t LargestSourceFile = 64 << 20;
/// Longer lines are cut, and end in "...".
constexpr size_t LongestSourceLine = 1000;

enum class SourceState : uint8_t {
  Found,
  Missing,
  Unreadable, // it may not be read, or is no regular file
  TooLarge,
  Changed,  // its checksum is not the one that the compiler recorded
  Newer,    // there is no checksum, and it was written after the binary
  TooShort, // it lacks a line that the binary names
};

struct SourceText {
  SourceState State = SourceState::Found;
  /// Empty unless the file was found. Tabs are expanded, and spaces at the end are dropped. Any
  /// other byte may occur, so a terminal needs printable().
  std::map<uint32_t, std::string> Lines;
};

/// Lines count from 1, and a 0 is passed over. BuiltNs is that of the binary's symbols. So many
/// lines Around each are read too, as far as the file has them.
SourceText readSourceLines(const SourceFile &File, uint64_t BuiltNs, llvm::ArrayRef<uint32_t> Lines,
                           uint32_t Around = 0);

/// What follows the file's name in a message: "has changed since it was compiled".
llvm::StringRef describe(SourceState State);

} // namespace tally::symbols

#endif
