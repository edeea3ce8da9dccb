// What is known of some addresses in one binary. It is a plain value, which needs no file: a merged
// profile carries it to other machines.

#ifndef TALLY_DRIVER_SYMBOLS_BINARY_SYMBOLS_H
#define TALLY_DRIVER_SYMBOLS_BINARY_SYMBOLS_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tally::symbols {

/// A binary as it was when the program ran.
struct BinaryId {
  std::string Path;    // or "[vdso]"
  std::string BuildId; // in lower-case hexadecimal; may be empty
  /// These stand in for a build id that is empty.
  uint64_t FileSize = 0;
  uint64_t ModifiedNs = 0;
};

enum class Detail : uint8_t { Names, Lines };

enum class BinaryState : uint8_t {
  Found,
  Missing,
  Changed,    // another file has its name now
  Unreadable, // it may not be read, or is no 64-bit little-endian ELF file
};

struct SourceFile {
  std::string Path;
  std::string Md5; // of its contents when it was compiled, in hexadecimal; GCC records none
};

/// Names and files are indexes into those of the BinarySymbols, where 0 means unknown.
struct SourceFrame {
  uint32_t Function = 0; // a linkage name
  uint32_t File = 0;
  uint32_t Line = 0; // 0 for code that the compiler made from several lines, or none
};

struct CodePlace {
  uint32_t Symbol = 0;
  uint64_t SymbolStart = 0;
  /// Where the function is defined.
  uint32_t File = 0;
  uint32_t Line = 0;
  /// The first frame has the address's own line, and each later one the line into which the one
  /// before it was inlined. The last is the function itself. It is empty where there are no lines.
  std::vector<SourceFrame> Frames;
  /// The name of the source file of a static function whose name another has too.
  uint32_t Unit = 0;
};

struct BinarySymbols {
  /// Null if nothing is known of the address.
  const CodePlace *find(uint64_t Address) const {
    auto Found = Places.find(Address);
    return Found != Places.end() ? &Found->second : nullptr;
  }

  BinaryId Binary;
  Detail Level = Detail::Names;
  /// A binary that is missing or changed still has places if its separate debug file was found.
  BinaryState State = BinaryState::Found;
  bool IsStripped = false;      // only exported functions have names
  bool HasDebugInfo = false;    // set only if lines were asked for, like the next two
  bool LacksSplitInfo = false;  // a .dwo file is missing or stale, so inlined frames are too
  bool HasBadDebugInfo = false; // some of it could not be read
  uint64_t BuiltNs = 0;         // when the file was last written

  std::vector<std::string> Names{1};
  std::vector<SourceFile> Files{1};
  std::map<uint64_t, CodePlace> Places; // by the address in the ELF file
};

} // namespace tally::symbols

#endif
