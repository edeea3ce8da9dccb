// Names native code from the symbol tables of the ELF file that it was loaded from.

#ifndef TALLY_DRIVER_READER_DECODE_ELF_SYMBOLS_H
#define TALLY_DRIVER_READER_DECODE_ELF_SYMBOLS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>
#include <mutex>
#include <string>

namespace tally::reader {

/// Reads each file once, however many processes loaded it. Any thread may use it.
class ElfSymbols {
public:
  /// The function that starts at Address, or else a name such as "libfoo.so+0x1234".
  std::string nameOf(llvm::StringRef Path, uint64_t Address);

private:
  using Table = std::map<uint64_t, std::string>;
  const Table *tableOf(llvm::StringRef Path);

  std::mutex Lock;
  std::map<llvm::sys::fs::UniqueID, Table> Tables;
};

} // namespace tally::reader

#endif
