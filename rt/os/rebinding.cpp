// See rebinding.h.

#include "rt/os/rebinding.h"

#include "rt/os/system.h"

#include <algorithm>
#include <sys/auxv.h>
#include <sys/mman.h>

namespace tally::rt {
namespace {

using Segment = ElfW(Phdr);
using Symbol = ElfW(Sym);
using Relocation = ElfW(Rela);

struct BindingSet {
  const Binding *First;
  const Binding *End;
};
BindingSet Sets[16];
size_t SetCount;

template <typename Action> void forEachObject(Action Act) {
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Argument) {
        return (*static_cast<Action *>(Argument))(ElfObject(*Info)) ? 0 : 1;
      },
      &Act);
}

uint64_t dynamicNumber(const LoadedObject &Object, ElfW(Sxword) Tag) {
  for (const ElfW(Dyn) *Entry = Object.Dynamic; Entry && Entry->d_tag != DT_NULL; ++Entry)
    if (Entry->d_tag == Tag)
      return Entry->d_un.d_val;
  return 0;
}

} // namespace

ElfObject::ElfObject(const dl_phdr_info &Info)
    : Loaded{true, viewOf(Info.dlpi_name), Info.dlpi_addr, nullptr}, Segments(Info.dlpi_phdr),
      SegmentCount(Info.dlpi_phnum) {
  if (const Segment *Dynamic = segment(PT_DYNAMIC))
    Loaded.Dynamic = reinterpret_cast<const ElfW(Dyn) *>(Loaded.Bias + Dynamic->p_vaddr);
}

const Segment *ElfObject::segment(uint32_t Type) const {
  for (const Segment *Each = Segments; Each != Segments + SegmentCount; ++Each)
    if (Each->p_type == Type)
      return Each;
  return nullptr;
}

uintptr_t ElfObject::addressOf(std::string_view Name) const {
  constexpr uint16_t IsOldVersion = 0x8000;
  const auto *Symbols = static_cast<const Symbol *>(findDynamicTable(Loaded, DT_SYMTAB));
  const auto *Versions = static_cast<const uint16_t *>(findDynamicTable(Loaded, DT_VERSYM));
  for (const Symbol *Found = nullptr; (Found = findDefinition(Loaded, Name, Found));)
    if (ELF64_ST_TYPE(Found->st_info) == STT_FUNC &&
        (!Versions || (Versions[Found - Symbols] & IsOldVersion) == 0))
      return Loaded.Bias + Found->st_value;
  return 0;
}

ElfObject firstToDefine(std::string_view Name, bool WithProgram) {
  ElfObject Found;
  forEachObject([&](const ElfObject &Each) {
    if ((WithProgram || !Each.isProgram()) && Each.addressOf(Name) != 0)
      Found = Each;
    return !Found.exists();
  });
  return Found;
}

Rebinder::Rebinder(const Binding *First, size_t Count) : First(First), End(First + Count) {
  Sets[SetCount] = {First, End};
  store(SetCount, SetCount + 1);
}

/// Gives Act each word that the loader binds to a symbol, its name, and whether it is the PLT's.
template <typename Action> void Rebinder::forEachBoundWord(const ElfObject &User, Action Act) {
  const LoadedObject &Loaded = User.Loaded;
  const auto *Symbols = static_cast<const Symbol *>(findDynamicTable(Loaded, DT_SYMTAB));
  const auto *Names = static_cast<const char *>(findDynamicTable(Loaded, DT_STRTAB));
  for (auto [Table, Size] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
    const auto *All = static_cast<const Relocation *>(findDynamicTable(Loaded, Table));
    size_t Count = All ? dynamicNumber(Loaded, Size) / sizeof(Relocation) : 0;
    // Most relocations name no symbol, and the linker puts those first.
    for (size_t I = Table == DT_RELA ? dynamicNumber(Loaded, DT_RELACOUNT) : 0; I < Count; ++I) {
      auto Type = ELF64_R_TYPE(All[I].r_info);
      uintptr_t Place = Loaded.Bias + All[I].r_offset;
      if ((Type == JumpRelocation || Type == GotRelocation || Type == PointerRelocation) &&
          Place % sizeof(uintptr_t) == 0)
        Act(*reinterpret_cast<const uintptr_t *>(Place),
            Names + Symbols[ELF64_R_SYM(All[I].r_info)].st_name, Type == JumpRelocation);
    }
  }
}

void Rebinder::keepInnerCalls(const ElfObject &Definer, const Binding &Function) {
  forEachBoundWord(Definer, [&](const uintptr_t &Word, const char *Name, bool IsCall) {
    if (IsCall && same(viewOf(Name), Function.Symbol))
      overwrite(Definer, Word, Function.Real);
  });
}

void Rebinder::redefine(const ElfObject &Definer, const Binding &Function) {
  const LoadedObject &Loaded = Definer.Loaded;
  // A name has a symbol for each of its versions.
  for (const Symbol *Found = nullptr; (Found = findDefinition(Loaded, Function.Symbol, Found));)
    if (Loaded.Bias + Found->st_value == Function.Real)
      overwrite(Definer, Found->st_value, Function.Wrapper - Loaded.Bias);
}

void Rebinder::leaveToProgram(std::string_view Name) {
  forEachObject([&](const ElfObject &Each) {
    const Symbol *Found = findDefinition(Each.Loaded, Name);
    // A symbol's first word holds its name, and says that it is defined.
    if (Found && !Each.isProgram())
      overwrite(Each, *reinterpret_cast<const uintptr_t *>(Found), 0);
    return Found || !Each.isProgram();
  });
}

void Rebinder::rebindTablesOf(const ElfObject &Holder) {
  for (const Segment *Each = Holder.Segments; Each != Holder.Segments + Holder.SegmentCount;
       ++Each) {
    if (Each->p_type != PT_LOAD || (Each->p_flags & PF_W) == 0)
      continue;
    const auto *Words = reinterpret_cast<const uintptr_t *>(
        roundUp(Holder.Loaded.Bias + Each->p_vaddr, sizeof(uintptr_t)));
    for (size_t I = 0; I < Each->p_filesz / sizeof(uintptr_t); ++I)
      rebindWord(Holder, Words[I], nullptr);
  }
}

void Rebinder::rebindAllBut(const ElfObject &Spared) {
  forEachObject([&](const ElfObject &Each) {
    if (!Each.is(Spared))
      rebind(Each);
    return Succeeded;
  });
}

void Rebinder::redirectIn(std::string_view Marker, std::string_view Prefix,
                          const ElfObject &Spared) {
  forEachObject([&](const ElfObject &User) {
    if (User.is(Spared) || User.addressOf(Marker) == 0)
      return true;
    forEachBoundWord(User, [&](const uintptr_t &Word, const char *Name, bool /*IsCall*/) {
      std::string_view Called = viewOf(Name);
      for (const Binding *Each = First; Each != End && startsWith(Called, Prefix); ++Each)
        if (same(after(Called, Prefix.size()), Each->Symbol))
          overwrite(User, Word, Each->Wrapper);
    });
    return Succeeded;
  });
}

void Rebinder::rebindWord(const ElfObject &User, const uintptr_t &Word, const char *Name) {
  for (const Binding *Each = First; Each != End; ++Each)
    if (Word == Each->Real && Word != 0 && (!Name || same(viewOf(Name), Each->Symbol)))
      overwrite(User, Word, Each->Wrapper);
}

void Rebinder::rebind(const ElfObject &User) {
  uintptr_t Lowest = UINTPTR_MAX;
  uintptr_t Highest = 0;
  for (const Binding *Each = First; Each != End; ++Each) {
    Lowest = Each->Real != 0 ? std::min(Lowest, Each->Real) : Lowest;
    Highest = std::max(Highest, Each->Real);
  }
  auto Rebind = [&](const uintptr_t &Word, const char *Name, bool /*IsCall*/ = false) {
    if (Word >= Lowest && Word <= Highest)
      rebindWord(User, Word, Name);
  };
  forEachBoundWord(User, Rebind);
  // The loader has looked up the allocator for itself, and keeps it with no relocation.
  const Segment *Sealed = User.segment(PT_GNU_RELRO);
  uintptr_t Bias = User.Loaded.Bias;
  if (Sealed && Bias != 0 && Bias == getauxval(AT_BASE)) {
    const auto *Words =
        reinterpret_cast<const uintptr_t *>(roundUp(Bias + Sealed->p_vaddr, sizeof(uintptr_t)));
    for (size_t I = 0; I < Sealed->p_memsz / sizeof(uintptr_t); ++I)
      Rebind(Words[I], nullptr);
  }
}

/// Opens all of the pages that have one protection, since the next word is likely to be there too.
void Rebinder::overwrite(const ElfObject &Holder, const uintptr_t &Word, uintptr_t Value) {
  auto Address = reinterpret_cast<uintptr_t>(&Word);
  if (Address - OpenStart >= OpenBytes) {
    protectAgain();
    uintptr_t Page = pageSize();
    for (const Segment *Each = Holder.Segments; Each != Holder.Segments + Holder.SegmentCount;
         ++Each) {
      bool IsSealed = Each->p_type == PT_GNU_RELRO;
      uintptr_t Start = Holder.Loaded.Bias + Each->p_vaddr;
      uintptr_t Stop = (Start + Each->p_memsz + (IsSealed ? 0 : Page - 1)) / Page * Page;
      Start = Start / Page * Page;
      if ((IsSealed || (Each->p_type == PT_LOAD && (Each->p_flags & PF_W) == 0)) &&
          Address >= Start && Address < Stop) {
        OpenStart = Start;
        OpenBytes = Stop - Start;
        OpenRights = PROT_READ | ((Each->p_flags & PF_X) != 0 ? PROT_EXEC : 0);
      }
    }
    // Of code, as little as possible is made writable.
    if (OpenBytes == 0 || (OpenRights & PROT_EXEC) != 0) {
      OpenRights = OpenBytes == 0 ? PROT_READ | PROT_WRITE : OpenRights;
      OpenStart = Address / Page * Page;
      OpenBytes = Page;
    }
    Succeeded &= sys(SYS_mprotect, OpenStart, OpenBytes, OpenRights | PROT_WRITE) == 0;
  }
  if (Succeeded)
    store(const_cast<uintptr_t &>(Word), Value);
}

void Rebinder::protectAgain() {
  if (OpenBytes != 0 && (OpenRights & PROT_WRITE) == 0)
    sys(SYS_mprotect, OpenStart, OpenBytes, OpenRights);
  OpenBytes = 0;
}

std::string_view wrappedSymbolAt(uintptr_t Address) {
  for (const BindingSet *Set = Sets; Set != Sets + load(SetCount); ++Set)
    for (const Binding *Each = Set->First; Each != Set->End; ++Each)
      if (Each->Wrapper == Address)
        return Each->Symbol;
  return {};
}

} // namespace tally::rt
