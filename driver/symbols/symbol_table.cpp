// See symbol_table.h.

#include "driver/symbols/symbol_table.h"

#include "driver/symbols/plt_entries.h"

#include "llvm/ADT/DenseMap.h"

#include <algorithm>
#include <tuple>

using namespace llvm;

namespace tally::symbols {
namespace {

/// It makes `free` win over `__libc_free`, and `strchr` over `index`.
uint8_t obscurityOf(const Elf::Sym &Symbol, StringRef Name) {
  return (Symbol.getBinding() == ELF::STB_LOCAL ? 4 : 0) + (Name.front() == '_' ? 2 : 0) +
         (Symbol.getBinding() == ELF::STB_WEAK ? 1 : 0);
}

/// Functions in assembly may lack a type. A local symbol without one is only a label.
bool isCode(const Elf::Sym &Symbol) {
  return Symbol.getType() == ELF::STT_FUNC || Symbol.getType() == ELF::STT_GNU_IFUNC ||
         (Symbol.getType() == ELF::STT_NOTYPE && Symbol.getBinding() != ELF::STB_LOCAL);
}

} // namespace

SymbolTable::SymbolTable(const ElfFile *Main, const ElfFile *Separate) {
  for (const ElfFile *File : {Main, Separate}) {
    if (const Elf::Shdr *Table = File && IsStripped ? File->section(".symtab") : nullptr) {
      addSymbols(*File, *Table);
      IsStripped = false;
    }
  }
  if (const Elf::Shdr *Table = Main ? Main->section(".dynsym") : nullptr)
    addSymbols(*Main, *Table);
  sort();
  keepUnitsOfNamesakes();
  if (Main)
    addStubs(*Main);
}

void SymbolTable::addSymbols(const ElfFile &File, const Elf::Shdr &Table) {
  const StringRef Names = orEmpty(File.elf().getStringTableForSymtab(Table));
  const ArrayRef<Elf::Shdr> Sections = File.sections();
  StringRef Unit;
  for (const Elf::Sym &Next : orEmpty(File.elf().symbols(&Table))) {
    if (Next.getType() == ELF::STT_FILE && Next.st_name < Names.size())
      Unit = Names.data() + Next.st_name;
    // Variables are there to name locks.
    const bool IsVariable = Next.getType() == ELF::STT_OBJECT && Next.st_size != 0;
    if (!(isCode(Next) || IsVariable) || Next.st_shndx >= Sections.size() ||
        Next.st_name >= Names.size())
      continue;
    const Elf::Shdr &Section = Sections[Next.st_shndx];
    // A full table spells out versions, as in pthread_cond_wait@@GLIBC_2.3.2.
    const StringRef Name = StringRef(Names.data() + Next.st_name).split('@').first;
    // A function without a size lasts until the next, which only a full table is sure to have.
    const bool HasSize = Next.st_size != 0;
    if (Name.empty() ||
        (Section.sh_flags & (IsVariable ? ELF::SHF_WRITE : ELF::SHF_EXECINSTR)) == 0 ||
        Next.st_value < Section.sh_addr || (!HasSize && Table.sh_type != ELF::SHT_SYMTAB))
      continue;
    const uint64_t End = HasSize ? Next.st_value + Next.st_size : Section.sh_addr + Section.sh_size;
    Symbols.push_back({Next.st_value, End, Name, obscurityOf(Next, Name), HasSize, false,
                       Next.getBinding() == ELF::STB_LOCAL ? Unit : ""});
  }
}

void SymbolTable::addStubs(const ElfFile &File) {
  std::vector<Symbol> Stubs;
  for (const PltEntry &Entry : findPltEntries(File)) {
    const Symbol *Resolver = Entry.Name.empty() ? find(Entry.Resolver) : nullptr;
    if (const StringRef Name = Resolver ? Resolver->Name : Entry.Name; !Name.empty())
      Stubs.push_back({Entry.Start, Entry.End, Name, 0, true, true});
  }
  if (Stubs.empty())
    return;
  Symbols.insert(Symbols.end(), Stubs.begin(), Stubs.end());
  sort();
}

void SymbolTable::keepUnitsOfNamesakes() {
  DenseMap<StringRef, uint32_t> Counts(Symbols.size());
  for (const Symbol &One : Symbols)
    ++Counts[One.Name];
  for (Symbol &One : Symbols)
    if (!One.Unit.empty() && Counts[One.Name] == 1)
      One.Unit = {};
}

void SymbolTable::sort() {
  // Of two names of one length the later wins, since C2 is a constructor's own and C1 its alias.
  std::sort(Symbols.begin(), Symbols.end(), [](const Symbol &A, const Symbol &B) {
    if (A.Start != B.Start)
      return A.Start < B.Start;
    return std::make_tuple(!A.HasSize, A.Obscurity, A.Name.size(), B.Name) <
           std::make_tuple(!B.HasSize, B.Obscurity, B.Name.size(), A.Name);
  });
  Symbols.erase(std::unique(Symbols.begin(), Symbols.end(),
                            [](const Symbol &A, const Symbol &B) { return A.Start == B.Start; }),
                Symbols.end());
}

const SymbolTable::Symbol *SymbolTable::find(uint64_t Address) const {
  // A function in assembly can have a few other entry points within it.
  constexpr size_t MostInnerSymbols = 8;
  const auto After = partition_point(Symbols, [&](const Symbol &S) { return S.Start <= Address; });
  const size_t Before = After - Symbols.begin();
  for (size_t Back = 1; Back <= std::min(Before, MostInnerSymbols); ++Back)
    if (const Symbol &Near = Symbols[Before - Back]; Near.HasSize && Address < Near.End)
      return &Near;
  return Before != 0 && Address < Symbols[Before - 1].End ? &Symbols[Before - 1] : nullptr;
}

} // namespace tally::symbols
