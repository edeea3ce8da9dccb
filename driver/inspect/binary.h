// What a linked ELF file says of its functions: their descriptors, the pass's records of those
// that it left alone, and the symbol tables.

#ifndef TALLY_DRIVER_INSPECT_BINARY_H
#define TALLY_DRIVER_INSPECT_BINARY_H

#include "driver/inspect/descriptor_scan.h"
#include "pass/shared/names/shown_names.h"
#include "pass/shared/unprobed_records.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tally::inspect {

struct UnprobedRecord {
  unprobed::Reason Why;
  llvm::StringRef Symbol; // or unprobed::DigestMark and the digest of a name
  llvm::StringRef Rule;
  NameContext Context;
};

struct FilterEntry {
  llvm::StringRef Origin; // an option, or a file and line
  llvm::StringRef Text;   // empty for an option
  bool HasMatched;
};

/// Its strings point into Contents.
struct Binary {
  std::string Path;
  std::unique_ptr<llvm::MemoryBuffer> Contents;
  std::vector<ProbedFunction> Probed;
  std::vector<UnprobedRecord> Records;
  std::vector<FilterEntry> FilterEntries;
  llvm::StringMap<uint64_t> Defined; // functions, with their addresses
  llvm::StringSet<> Imported;
};

llvm::Expected<Binary> readBinary(const std::string &Path);

} // namespace tally::inspect

#endif
