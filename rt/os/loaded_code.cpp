// See loaded_code.h.

#include "rt/os/loaded_code.h"

#include "rt/os/single_threaded.h"
#include "rt/os/system.h"

#include <algorithm>
#include <sys/auxv.h>

namespace tally::rt {

/// The struct dl_find_object of glibc 2.35, which older headers lack.
struct FoundObject {
  uintptr_t Flags, Start, End;
  const link_map *Map;
  uintptr_t Rest[8];
};
[[gnu::weak, gnu::visibility("default")]] int
askLibcForObject(uintptr_t Address, FoundObject *Into) asm("_dl_find_object");

namespace {

using namespace std::string_view_literals;

template <typename Table> const Table *findTable(const LoadedObject &Object, ElfW(Sxword) Tag) {
  return static_cast<const Table *>(findDynamicTable(Object, Tag));
}

/// Lower is plainer: `free` before `cfree` and `__libc_free`, `strchr` before `index`.
size_t rankOf(const ElfW(Sym) & Symbol, std::string_view Name) {
  constexpr size_t Weak = 1 << 20;
  return (Name[0] == '_' ? 2 * Weak : 0) + (ELF64_ST_BIND(Symbol.st_info) == STB_WEAK ? Weak : 0) +
         Name.size();
}

LoadedObject objectOf(const link_map &Map) {
  return {true, viewOf(Map.l_name), Map.l_addr, Map.l_ld};
}

/// The list that the loader keeps for debuggers. A static program has none.
const r_debug *findLoadersList() {
  uintptr_t InProgram = 0;
  callLibc([&] { InProgram = getauxval(AT_PHDR); });
  for (const ElfW(Dyn) *Entry = findLoadedObject(InProgram).Dynamic;
       Entry && Entry->d_tag != DT_NULL; ++Entry)
    if (Entry->d_tag == DT_DEBUG)
      return reinterpret_cast<const r_debug *>(Entry->d_un.d_ptr);
  return nullptr;
}

/// A table of DT_GNU_HASH.
struct SymbolHashes {
  explicit SymbolHashes(const uint32_t *Table)
      : FirstHashed(Table[1]),
        Buckets(Table + 4 + (Table[2] * sizeof(ElfW(Addr)) / sizeof(uint32_t))),
        BucketCount(Table[0]) {}
  /// The symbol's hash, whose low bit is set if it is the last of its bucket.
  uint32_t entryOf(uint32_t Index) const { return Buckets[BucketCount + Index - FirstHashed]; }

  uint32_t FirstHashed;
  const uint32_t *Buckets;
  uint32_t BucketCount;
};

/// Asks the Bloom filter of a table of DT_GNU_HASH. Most names that Tally looks for are in none.
bool mayHoldHash(const uint32_t *Table, uint32_t Hash) {
  constexpr uint32_t Bits = 8 * sizeof(ElfW(Addr));
  ElfW(Addr) Word = reinterpret_cast<const ElfW(Addr) *>(Table + 4)[Hash / Bits & (Table[2] - 1)];
  return (Word >> (Hash % Bits) & Word >> ((Hash >> Table[3]) % Bits) & 1) != 0;
}

/// Only the hash tables tell.
uint32_t countDynamicSymbols(const LoadedObject &Object) {
  if (const auto *Classic = findTable<uint32_t>(Object, DT_HASH))
    return Classic[1];
  const auto *Table = findTable<uint32_t>(Object, DT_GNU_HASH);
  if (!Table)
    return 0;
  SymbolHashes Hashes(Table);
  uint32_t Last = *std::max_element(Hashes.Buckets, Hashes.Buckets + Hashes.BucketCount);
  if (Last < Hashes.FirstHashed)
    return Hashes.FirstHashed;
  while ((Hashes.entryOf(Last) & 1) == 0)
    ++Last;
  return Last + 1;
}

} // namespace

const void *findDynamicTable(const LoadedObject &Object, ElfW(Sxword) Tag) {
  for (const ElfW(Dyn) *Entry = Object.Dynamic; Entry && Entry->d_tag != DT_NULL; ++Entry) {
    // The loader relocates these in place, unless they are read-only.
    uintptr_t Address = Entry->d_un.d_ptr;
    if (Entry->d_tag == Tag)
      return reinterpret_cast<const void *>(Address < Object.Bias ? Address + Object.Bias
                                                                  : Address);
  }
  return nullptr;
}

const ElfW(Sym) *
    findDefinition(const LoadedObject &Object, std::string_view Name, const ElfW(Sym) * After) {
  const auto *Table = findTable<uint32_t>(Object, DT_GNU_HASH);
  uint32_t Hash = 5381;
  for (char Char : Name)
    Hash = (Hash * 33) + static_cast<uint8_t>(Char);
  if (Table && (Table[0] == 0 || !mayHoldHash(Table, Hash)))
    return nullptr;
  const auto *Symbols = findTable<ElfW(Sym)>(Object, DT_SYMTAB);
  const char *Names = findTable<char>(Object, DT_STRTAB);
  auto Defines = [&](uint32_t Index) {
    return &Symbols[Index] > After && Symbols[Index].st_shndx != SHN_UNDEF &&
           same(viewOf(Names + Symbols[Index].st_name), Name);
  };
  if (!Table) {
    for (uint32_t Index = 1, Count = countDynamicSymbols(Object); Index < Count; ++Index)
      if (Defines(Index))
        return &Symbols[Index];
    return nullptr;
  }
  SymbolHashes Hashes(Table);
  for (uint32_t Index = Hashes.Buckets[Hash % Hashes.BucketCount]; Index != 0; ++Index) {
    if ((Hashes.entryOf(Index) | 1) == (Hash | 1) && Defines(Index))
      return &Symbols[Index];
    if ((Hashes.entryOf(Index) & 1) != 0)
      break;
  }
  return nullptr;
}

LoadedObject findLoadedObject(uintptr_t Address) {
  // Only libc's answer needs no system call, and so is also right under a seccomp filter.
  if (!askLibcForObject)
    return findObjectInCodeMap(Address);
  FoundObject Found;
  bool IsKnown = false;
  callLibc([&] { IsKnown = askLibcForObject(Address, &Found) == 0; });
  return IsKnown && Found.Map ? objectOf(*Found.Map) : LoadedObject();
}

Exporter findExporter(std::string_view Symbol) {
  static const r_debug *Known;
  if (!load(Known))
    store(Known, findLoadersList());
  const r_debug *List = load(Known);
  for (const link_map *Map = List ? List->r_map : nullptr; Map; Map = Map->l_next) {
    // The kernel's own object has some of libc's names, but nothing is bound to it.
    if (findDefinition({true, {}, Map->l_addr, Map->l_ld}, Symbol) &&
        !startsWith(viewOf(Map->l_name), "linux-vdso"sv))
      return {objectOf(*Map), true};
    // The loader follows all that the program names.
    if (Map->l_next && Map->l_addr == List->r_ldbase && Map != List->r_map && !isSingleThreaded())
      return {};
  }
  return {{}, true};
}

std::string_view findDynamicSymbol(const LoadedObject &Object, uintptr_t Address) {
  const auto *Symbols = findTable<ElfW(Sym)>(Object, DT_SYMTAB);
  const char *Names = findTable<char>(Object, DT_STRTAB);
  uint32_t Count = Symbols && Names ? countDynamicSymbols(Object) : 0;
  // Only glibc's own resolvers are known to have no side effects.
  bool MayResolve = contains(Object.Path, "/libc.so"sv) || contains(Object.Path, "/libm.so"sv);
  std::string_view Best;
  size_t BestRank = SIZE_MAX;
  for (const ElfW(Sym) *Symbol = Symbols; Symbol != Symbols + Count; ++Symbol) {
    uintptr_t Start = Object.Bias + Symbol->st_value;
    if (ELF64_ST_TYPE(Symbol->st_info) == STT_GNU_IFUNC && Symbol->st_shndx != SHN_UNDEF &&
        MayResolve)
      callLibc([&] { Start = reinterpret_cast<uintptr_t (*)()>(Start)(); });
    if (Start != Address || Symbol->st_name == 0)
      continue;
    std::string_view Name = viewOf(Names + Symbol->st_name);
    if (rankOf(*Symbol, Name) < BestRank) {
      Best = Name;
      BestRank = rankOf(*Symbol, Name);
    }
  }
  return Best;
}

} // namespace tally::rt
