// Gives names, lines and inlined functions to addresses in a binary, from local files alone.

#ifndef TALLY_DRIVER_SYMBOLS_SYMBOLIZE_H
#define TALLY_DRIVER_SYMBOLS_SYMBOLIZE_H

#include "driver/support/problem.h"
#include "driver/symbols/binary_symbols.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>
#include <optional>

namespace tally::symbols {

struct ElfFile;
class SymbolTable;

constexpr const char *SystemDebugFolder = "/usr/lib/debug";

struct FunctionName {
  std::string Symbol; // empty if it is unknown
  std::string Unit;   // see CodePlace
  uint64_t Start = 0;
};

/// A binary with its symbol table, which is read once for any number of questions.
class Symbolizer {
public:
  Symbolizer(const BinaryId &Binary, Detail Level, llvm::StringRef DebugFolder = SystemDebugFolder);
  ~Symbolizer();

  FunctionName functionAt(uint64_t Address) const;
  /// Addresses are those of the ELF file, in any order.
  BinarySymbols describe(llvm::ArrayRef<uint64_t> Addresses) const;

private:
  BinarySymbols Blank; // all that holds for the whole binary
  std::unique_ptr<ElfFile> Main;
  std::unique_ptr<ElfFile> Separate;
  std::unique_ptr<SymbolTable> Table; // null if there is neither file
};

/// Why some names or lines are unknown, if there is a reason.
std::optional<Problem> shortcomingOf(const BinarySymbols &Symbols);

} // namespace tally::symbols

#endif
