// Opens a binary and its separate debug file, and makes sure that they are the right ones.

#ifndef TALLY_DRIVER_SYMBOLS_ELF_FILES_H
#define TALLY_DRIVER_SYMBOLS_ELF_FILES_H

#include "driver/symbols/binary_symbols.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tally::symbols {

using Elf = llvm::object::ELF64LE;

/// A damaged part of a file counts as absent.
template <typename Value> Value orEmpty(llvm::Expected<Value> Result) {
  if (Result)
    return std::move(*Result);
  llvm::consumeError(Result.takeError());
  return Value();
}

struct ElfFile {
  const llvm::object::ELFFile<Elf> &elf() const { return Object->getELFFile(); }
  llvm::ArrayRef<Elf::Shdr> sections() const { return orEmpty(elf().sections()); }
  llvm::StringRef nameOf(const Elf::Shdr &Section) const {
    return orEmpty(elf().getSectionName(Section));
  }
  /// Null if the file has no such section, or has been stripped of its contents.
  const Elf::Shdr *section(llvm::StringRef Name) const;
  bool hasDebugInfo() const { return section(".debug_info") != nullptr; }

  std::unique_ptr<llvm::MemoryBuffer> Contents;
  std::unique_ptr<llvm::object::ELFObjectFile<Elf>> Object;
  uint64_t ModifiedNs = 0;
};

/// Null unless State becomes Found.
std::unique_ptr<ElfFile> openBinary(const BinaryId &Binary, BinaryState &State);
/// Looks by build id, and then by the .gnu_debuglink of Main, which may be null.
std::unique_ptr<ElfFile> openDebugFile(const BinaryId &Binary, const ElfFile *Main,
                                       llvm::StringRef DebugFolder);

} // namespace tally::symbols

#endif
