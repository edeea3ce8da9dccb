// Which function an address lies in, by a binary's symbol tables and its PLT.

#ifndef TALLY_DRIVER_SYMBOLS_SYMBOL_TABLE_H
#define TALLY_DRIVER_SYMBOLS_SYMBOL_TABLE_H

#include "driver/symbols/elf_files.h"

namespace tally::symbols {

class SymbolTable {
public:
  struct Symbol {
    std::string fullName() const { return Name.str() + (IsStub ? "@plt" : ""); }

    uint64_t Start;
    uint64_t End;
    llvm::StringRef Name;
    uint8_t Obscurity; // of several names for one address, the least obscure is used
    bool HasSize;
    bool IsStub;
    llvm::StringRef Unit = {}; // the source file of a static function whose name another has too
  };

  /// Either file may be null.
  SymbolTable(const ElfFile *Main, const ElfFile *Separate);

  const Symbol *find(uint64_t Address) const;
  bool isStripped() const { return IsStripped; }

private:
  void addSymbols(const ElfFile &File, const Elf::Shdr &Table);
  void addStubs(const ElfFile &File);
  void sort();
  void keepUnitsOfNamesakes();

  std::vector<Symbol> Symbols;
  bool IsStripped = true;
};

} // namespace tally::symbols

#endif
