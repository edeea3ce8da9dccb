// Reads .symtab and .dynsym with libelf.

#include "driver/reader/decode/elf_symbols.h"

#include "driver/support/regular_file.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <climits>
#include <gelf.h>

namespace tally::reader {
namespace {

using llvm::StringRef;

/// Of the aliases "__libc_malloc" and "malloc", people know the second.
bool isPlainer(StringRef Name, StringRef Other) {
  return std::pair(Name.find_first_not_of('_'), Name.size()) <
         std::pair(Other.find_first_not_of('_'), Other.size());
}

void addFunctions(Elf *File, Elf_Scn *Section, std::map<uint64_t, std::string> &Names) {
  GElf_Shdr Header;
  if (!gelf_getshdr(Section, &Header) ||
      (Header.sh_type != SHT_SYMTAB && Header.sh_type != SHT_DYNSYM))
    return;
  Elf_Data *Data = elf_getdata(Section, nullptr);
  GElf_Sym Symbol;
  for (int Index = 0; gelf_getsym(Data, Index, &Symbol); ++Index) {
    if (GELF_ST_TYPE(Symbol.st_info) != STT_FUNC || Symbol.st_value == 0)
      continue;
    StringRef Name = StringRef(elf_strptr(File, Header.sh_link, Symbol.st_name)).split('@').first;
    if (Name.empty())
      continue;
    std::string &Known = Names[Symbol.st_value];
    if (Known.empty() || isPlainer(Name, Known))
      Known = Name.str();
  }
}

} // namespace

const ElfSymbols::Table *ElfSymbols::tableOf(StringRef Path) {
  llvm::Expected<RegularFile> File = RegularFile::open(Path.str());
  if (!File) {
    llvm::consumeError(File.takeError());
    return nullptr;
  }
  std::lock_guard<std::mutex> Guard(Lock);
  auto [Entry, IsNew] = Tables.try_emplace(File->identity());
  if (IsNew) {
    elf_version(EV_CURRENT);
    Elf *Parsed = elf_begin(File->descriptor(), ELF_C_READ_MMAP, nullptr);
    for (Elf_Scn *Section = elf_nextscn(Parsed, nullptr); Section;
         Section = elf_nextscn(Parsed, Section))
      addFunctions(Parsed, Section, Entry->second);
    elf_end(Parsed);
  }
  return &Entry->second;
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
