// Reads .symtab and .dynsym with libelf.

#include "driver/reader/decode/elf_symbols.h"

#include "driver/support/elf_file.h"
#include "driver/support/regular_file.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <climits>

namespace tally::reader {
namespace {

using llvm::StringRef;

/// Of the aliases "__libc_malloc" and "malloc", people know the second.
bool isPlainer(StringRef Name, StringRef Other) {
  return std::pair(Name.find_first_not_of('_'), Name.size()) <
         std::pair(Other.find_first_not_of('_'), Other.size());
}

/// Functions in assembly may lack a type. A local symbol without one is only a label.
bool isCode(const GElf_Sym &Symbol) {
  unsigned Type = GELF_ST_TYPE(Symbol.st_info);
  return Type == STT_FUNC || (Type == STT_NOTYPE && GELF_ST_BIND(Symbol.st_info) != STB_LOCAL);
}

} // namespace

const ElfSymbols::Table *ElfSymbols::tableOf(StringRef Path) {
  auto File = llvm::expectedToOptional(RegularFile::open(Path.str()));
  if (!File)
    return nullptr;
  std::lock_guard<std::mutex> Guard(Lock);
  auto [Entry, IsNew] = Tables.try_emplace(File->identity());
  Table &Names = Entry->second;
  if (IsNew)
    ElfFile(File->descriptor()).forEachSymbol([&](const GElf_Sym &Symbol, StringRef Name) {
      if (!isCode(Symbol) || Symbol.st_value == 0 || Name.empty())
        return;
      if (std::string &Known = Names[Symbol.st_value]; Known.empty() || isPlainer(Name, Known))
        Known = Name.str();
    });
  return &Names;
}

std::string ElfSymbols::nameOf(StringRef Path, uint64_t Address) {
  Path = Path.take_front(PATH_MAX);
  if (const Table *Names = tableOf(Path))
    if (auto Found = Names->find(Address); Found != Names->end())
      return Found->second;
  std::string Offset = "0x" + llvm::utohexstr(Address, /*LowerCase=*/true);
  return Path.empty() ? Offset
                      : (llvm::sys::path::filename(Path).take_front(NAME_MAX) + "+" + Offset).str();
}

} // namespace tally::reader
