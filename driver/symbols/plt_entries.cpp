// See plt_entries.h.

#include "driver/symbols/plt_entries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using support::endian::read32le;

namespace tally::symbols {
namespace {

using EntriesBySlot = std::multimap<uint64_t, PltEntry>;

void decodeX86(StringRef Code, uint64_t Address, EntriesBySlot &Into) {
  constexpr StringLiteral BranchTarget = "\xf3\x0f\x1e\xfa";
  constexpr StringLiteral Jump = "\xff\x25";
  constexpr size_t Short = 8;
  for (size_t At = 0; At + Short <= Code.size();) {
    StringRef Rest = Code.substr(At, 2 * Short);
    Rest.consume_front(BranchTarget);
    if (Rest.consume_front("\x41\xbb")) // mov $index, %r11d
      Rest = Rest.substr(sizeof(uint32_t));
    Rest.consume_front("\xf2"); // bnd
    // An entry that is never bound lazily may be no more than the jump and two bytes of padding.
    const StringRef Next = Code.substr(At + Short);
    const bool IsShort = Next.empty() || Next.starts_with(Jump) || Next.starts_with("\xf2\xff\x25");
    size_t Size = 2 * Short;
    if (Rest.consume_front(Jump) && Rest.size() >= sizeof(uint32_t)) {
      const size_t End = (Rest.data() - Code.data()) + sizeof(uint32_t);
      Size = IsShort && End <= At + Short ? Short : Size;
      Into.emplace(Address + End + static_cast<int32_t>(read32le(Rest.data())),
                   PltEntry{Address + At, Address + At + Size, {}});
    }
    At += Size;
  }
}

/// An entry is `adrp x16, page; ldr x17, [x16, offset]; ...; br x17`, maybe after `bti c`.
void decodeAArch64(StringRef Code, uint64_t Address, EntriesBySlot &Into) {
  constexpr size_t LongestEntry = 24;
  const auto WordAt = [&](size_t At) {
    return At < Code.size() && Code.size() - At >= 4 ? read32le(Code.data() + At) : 0;
  };
  for (size_t At = 0; At < Code.size(); At += 4) {
    const uint32_t Page = WordAt(At);
    const uint32_t Load = WordAt(At + 4);
    if ((Page & 0x9f00001f) != 0x90000010 || (Load & 0xffc003ff) != 0xf9400211)
      continue;
    const int64_t Pages = SignExtend64<21>((Page >> 5 & 0x7ffff) << 2 | (Page >> 29 & 3));
    const uint64_t Slot =
        alignDown(Address + At, 4096) + (Pages * 4096) + (uint64_t{Load >> 10 & 0xfff} * 8);
    size_t End = At + 8;
    while (End < At + LongestEntry && WordAt(End - 4) != 0xd61f0220)
      End += 4;
    const size_t Start = WordAt(At - 4) == 0xd503245f ? At - 4 : At;
    Into.emplace(Slot, PltEntry{Address + Start, Address + End, {}});
  }
}

void nameByRelocations(const ElfFile &File, const Elf::Shdr &Section, EntriesBySlot &Entries) {
  ArrayRef<Elf::Sym> Symbols;
  StringRef Names;
  if (const Elf::Shdr *Table =
          Section.sh_link ? orEmpty(File.elf().getSection(Section.sh_link)) : nullptr) {
    Symbols = orEmpty(File.elf().symbols(Table));
    Names = orEmpty(File.elf().getStringTableForSymtab(*Table));
  }
  for (const Elf::Rela &Relocation : orEmpty(File.elf().relas(Section))) {
    const uint32_t Symbol = Relocation.getSymbol(/*isMips64EL=*/false);
    for (auto &[Slot, Entry] : make_range(Entries.equal_range(Relocation.r_offset))) {
      if (Symbol == 0)
        Entry.Resolver = Relocation.r_addend;
      else if (Symbol < Symbols.size())
        Entry.Name = orEmpty(Symbols[Symbol].getName(Names));
    }
  }
}

} // namespace

std::vector<PltEntry> findPltEntries(const ElfFile &File) {
  EntriesBySlot Entries;
  for (const Elf::Shdr &Section : File.sections()) {
    const StringRef Name = File.nameOf(Section);
    if (!Name.starts_with(".plt") && Name != ".iplt")
      continue;
    const StringRef Code = toStringRef(orEmpty(File.elf().getSectionContents(Section)));
    const bool IsAArch64 = File.elf().getHeader().e_machine == ELF::EM_AARCH64;
    (IsAArch64 ? decodeAArch64 : decodeX86)(Code, Section.sh_addr, Entries);
  }
  for (const Elf::Shdr &Section : File.sections())
    if (!Entries.empty() && Section.sh_type == ELF::SHT_RELA &&
        (Section.sh_flags & ELF::SHF_ALLOC) != 0)
      nameByRelocations(File, Section, Entries);
  std::vector<PltEntry> Found;
  for (const auto &[Slot, Entry] : Entries)
    Found.push_back(Entry);
  return Found;
}

} // namespace tally::symbols
