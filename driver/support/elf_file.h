// Walks the sections and symbols of an ELF file. It is all inline, since the wrappers use it too.

#ifndef TALLY_DRIVER_SUPPORT_ELF_FILE_H
#define TALLY_DRIVER_SUPPORT_ELF_FILE_H

#include "llvm/ADT/StringRef.h"

#include <gelf.h>
#include <memory>

namespace tally {

/// libelf takes a null handle for a file with nothing in it, so any file will do.
class ElfFile {
public:
  /// Descriptor must stay open for as long as the file is read.
  explicit ElfFile(int Descriptor) {
    elf_version(EV_CURRENT);
    Handle.reset(elf_begin(Descriptor, ELF_C_READ_MMAP, nullptr));
  }

  Elf *get() const { return Handle.get(); }

  llvm::StringRef nameOf(const GElf_Shdr &Section) const {
    size_t Names = 0;
    elf_getshdrstrndx(get(), &Names);
    return elf_strptr(get(), Names, Section.sh_name);
  }

  /// Visit takes a section's handle and its header.
  template <typename Visitor> void forEachSection(Visitor Visit) const {
    GElf_Shdr Header;
    for (Elf_Scn *Next = elf_nextscn(get(), nullptr); Next; Next = elf_nextscn(get(), Next))
      if (gelf_getshdr(Next, &Header))
        Visit(Next, Header);
  }

  /// Visit takes each symbol of .symtab and .dynsym, and its name without a version.
  template <typename Visitor> void forEachSymbol(Visitor Visit) const {
    forEachSection([&](Elf_Scn *Section, const GElf_Shdr &Header) {
      if (Header.sh_type != SHT_SYMTAB && Header.sh_type != SHT_DYNSYM)
        return;
      Elf_Data *Data = elf_getdata(Section, nullptr);
      GElf_Sym Symbol;
      for (int Index = 0; gelf_getsym(Data, Index, &Symbol); ++Index)
        Visit(Symbol,
              llvm::StringRef(elf_strptr(get(), Header.sh_link, Symbol.st_name)).split('@').first);
    });
  }

private:
  std::unique_ptr<Elf, decltype(&elf_end)> Handle{nullptr, elf_end};
};

} // namespace tally

#endif
