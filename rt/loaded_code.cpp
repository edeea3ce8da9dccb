// See loaded_code.h.

#include "rt/loaded_code.h"

#include "rt/system.h"

#include <algorithm>
#include <dlfcn.h>

namespace tally::rt {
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

/// Only the hash tables tell.
uint32_t countDynamicSymbols(const LoadedObject &Object) {
  if (const auto *Classic = findTable<uint32_t>(Object, DT_HASH))
    return Classic[1];
  const auto *Table = findTable<uint32_t>(Object, DT_GNU_HASH);
  if (!Table)
    return 0;
  uint32_t FirstHashed = Table[1];
  const uint32_t *Buckets = Table + 4 + (Table[2] * sizeof(ElfW(Addr)) / sizeof(uint32_t));
  const uint32_t *Chains = Buckets + Table[0];
  uint32_t Last = *std::max_element(Buckets, Chains);
  if (Last < FirstHashed)
    return FirstHashed;
  while ((Chains[Last - FirstHashed] & 1) == 0)
    ++Last;
  return Last + 1;
}

LoadedObject findLoadedObject(uintptr_t Address) {
  LoadedObject Object;
  callLibc([&] {
    dl_find_object Found;
    if (_dl_find_object(reinterpret_cast<void *>(Address), &Found) == 0) {
      const link_map &Map = *Found.dlfo_link_map;
      Object = {true, viewOf(Map.l_name), Map.l_addr, Map.l_ld};
    }
  });
  return Object;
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
