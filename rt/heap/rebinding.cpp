// See rebinding.h.

#include "rt/heap/rebinding.h"

#include "rt/loaded_code.h"
#include "rt/system.h"

#include <sys/auxv.h>
#include <sys/mman.h>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;
using Segment = ElfW(Phdr);
using Symbol = ElfW(Sym);
using Relocation = ElfW(Rela);

/// A loaded ELF file.
class Object {
public:
  Object() = default;
  explicit Object(const dl_phdr_info &Info)
      : Segments(Info.dlpi_phdr), SegmentCount(Info.dlpi_phnum) {
    Loaded = {true, viewOf(Info.dlpi_name), Info.dlpi_addr, nullptr};
    if (const Segment *Dynamic = segment(PT_DYNAMIC))
      Loaded.Dynamic = reinterpret_cast<const ElfW(Dyn) *>(Loaded.Bias + Dynamic->p_vaddr);
    Symbols = static_cast<const Symbol *>(findDynamicTable(Loaded, DT_SYMTAB));
    Names = static_cast<const char *>(findDynamicTable(Loaded, DT_STRTAB));
  }

  bool exists() const { return Loaded.IsKnown; }
  bool is(const Object &Other) const { return Segments == Other.Segments; }
  bool isProgram() const { return Loaded.Path.empty(); }
  uintptr_t bias() const { return Loaded.Bias; }

  const Segment *segment(uint32_t Type) const {
    for (const Segment *Each = Segments; Each != Segments + SegmentCount; ++Each)
      if (Each->p_type == Type)
        return Each;
    return nullptr;
  }

  /// A name has one for each of its versions.
  template <typename Action> void forEachDefinition(std::string_view Name, Action Act) const {
    const Symbol *End = Symbols + (Symbols && Names ? countDynamicSymbols(Loaded) : 0);
    for (const Symbol *Each = Symbols; Each != End; ++Each)
      if (Each->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(Each->st_info) == STT_FUNC &&
          Names[Each->st_name] == Name[0] && same(viewOf(Names + Each->st_name), Name))
        Act(*Each);
  }

  uintptr_t addressOf(std::string_view Name) const {
    uintptr_t Address = 0;
    forEachDefinition(Name, [&](const Symbol &Found) { Address = Loaded.Bias + Found.st_value; });
    return Address;
  }

  /// Gives Act each word that the loader binds to a symbol, its name, and whether it is the PLT's.
  template <typename Action> void forEachBoundWord(Action Act) const {
    for (auto [Table, Size] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
      const auto *First = static_cast<const Relocation *>(findDynamicTable(Loaded, Table));
      size_t Count = First ? number(Size) / sizeof(Relocation) : 0;
      for (const Relocation *Each = First; Each != First + Count; ++Each) {
        auto Type = ELF64_R_TYPE(Each->r_info);
        uintptr_t Place = Loaded.Bias + Each->r_offset;
        if ((Type == JumpRelocation || Type == GotRelocation || Type == PointerRelocation) &&
            Place % sizeof(uintptr_t) == 0)
          Act(*reinterpret_cast<const uintptr_t *>(Place),
              Names + Symbols[ELF64_R_SYM(Each->r_info)].st_name, Type == JumpRelocation);
      }
    }
  }

  /// Leaves the page as the loader protected it.
  bool overwrite(const uintptr_t &Word, uintptr_t Value) const {
    uintptr_t PageSize = getauxval(AT_PAGESZ);
    auto Address = reinterpret_cast<uintptr_t>(&Word);
    uintptr_t Page = Address / PageSize * PageSize;
    int Rights = rightsAt(Address - Loaded.Bias, PageSize);
    if (sys(SYS_mprotect, Page, PageSize, Rights | PROT_WRITE) != 0)
      return false;
    store(const_cast<uintptr_t &>(Word), Value);
    if ((Rights & PROT_WRITE) == 0)
      sys(SYS_mprotect, Page, PageSize, Rights);
    return true;
  }

private:
  uint64_t number(ElfW(Sxword) Tag) const {
    for (const ElfW(Dyn) *Entry = Loaded.Dynamic; Entry->d_tag != DT_NULL; ++Entry)
      if (Entry->d_tag == Tag)
        return Entry->d_un.d_val;
    return 0;
  }

  int rightsAt(uintptr_t Offset, uintptr_t PageSize) const {
    const Segment *Sealed = segment(PT_GNU_RELRO);
    if (Sealed && Offset / PageSize >= Sealed->p_vaddr / PageSize &&
        Offset / PageSize < (Sealed->p_vaddr + Sealed->p_memsz) / PageSize)
      return PROT_READ;
    for (const Segment *Each = Segments; Each != Segments + SegmentCount; ++Each)
      if (Each->p_type == PT_LOAD && Offset - Each->p_vaddr < Each->p_memsz)
        return PROT_READ | ((Each->p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
               ((Each->p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    return PROT_READ | PROT_WRITE;
  }

  LoadedObject Loaded;
  const Segment *Segments = nullptr;
  size_t SegmentCount = 0;
  const Symbol *Symbols = nullptr;
  const char *Names = nullptr;
};

/// In the order in which the loader looks for symbols.
template <typename Action> void forEachObject(Action Act) {
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Argument) {
        (*static_cast<Action *>(Argument))(Object(*Info));
        return 0;
      },
      &Act);
}

Object firstToDefine(std::string_view Name) {
  Object Found;
  forEachObject([&](const Object &Each) {
    if (!Found.exists() && Each.addressOf(Name) != 0)
      Found = Each;
  });
  return Found;
}

class Rebinder {
public:
  Rebinder(Binding *First, size_t Count) : First(First), End(First + Count) {}

  bool allocatorIsGlibc() const { return Allocator.is(Libc); }

  std::string_view run() {
    if (!Libc.exists() || !Allocator.exists())
      return "the program is linked statically"sv;
    if (Allocator.addressOf("__interceptor_malloc"sv) != 0)
      return "a sanitizer has replaced malloc"sv;
    if (Allocator.isProgram())
      return "the program has its own malloc"sv;
    for (Binding *Each = First; Each != End; ++Each)
      Each->Real = definerOf(*Each).addressOf(Each->Symbol);
    if (!Allocator.is(Libc))
      bindInnerCalls();
    for (const Binding *Each = First; Each != End && Succeeded; ++Each)
      redefine(*Each);
    if (Succeeded)
      forEachObject([&](const Object &Each) { rebind(Each); });
    return Succeeded ? ""sv : "the system forbids changes to the loader's tables"sv;
  }

private:
  const Object &definerOf(const Binding &Function) const {
    return Allocator.addressOf(Function.Symbol) != 0 ? Allocator : Libc;
  }

  /// Where one of the allocator's functions calls another, the block must not be counted twice.
  void bindInnerCalls() {
    Allocator.forEachBoundWord([&](const uintptr_t &Word, const char *Name, bool IsCall) {
      for (const Binding *Each = First; Each != End && IsCall; ++Each)
        if (Each->Real != 0 && same(viewOf(Name), Each->Symbol) && !isReplaced(*Each))
          Succeeded &= Allocator.overwrite(Word, Each->Real);
    });
  }

  /// A program may have its own operator new over any allocator.
  static bool isReplaced(const Binding &Function) {
    return firstToDefine(Function.Symbol).addressOf(Function.Symbol) != Function.Real;
  }

  void redefine(const Binding &Function) {
    const Object &Definer = definerOf(Function);
    Definer.forEachDefinition(Function.Symbol, [&](const Symbol &Defined) {
      if (Definer.bias() + Defined.st_value == Function.Real)
        Succeeded &= Definer.overwrite(Defined.st_value, Function.Wrapper - Definer.bias());
    });
  }

  void rebindWord(const Object &User, const uintptr_t &Word, const char *Name) {
    for (const Binding *Each = First; Each != End; ++Each)
      if (Word == Each->Real && Word != 0 && (!Name || same(viewOf(Name), Each->Symbol)))
        Succeeded &= User.overwrite(Word, Each->Wrapper);
  }

  void rebind(const Object &User) {
    if (User.is(Allocator) && !User.is(Libc))
      return;
    User.forEachBoundWord(
        [&](const uintptr_t &Word, const char *Name, bool) { rebindWord(User, Word, Name); });
    // The loader has looked up its own four functions, and keeps them with no relocation.
    const Segment *Sealed = User.segment(PT_GNU_RELRO);
    if (Sealed && User.bias() != 0 && User.bias() == getauxval(AT_BASE)) {
      const auto *Words = reinterpret_cast<const uintptr_t *>(
          roundUp(User.bias() + Sealed->p_vaddr, sizeof(uintptr_t)));
      for (size_t I = 0; I < Sealed->p_memsz / sizeof(uintptr_t); ++I)
        rebindWord(User, Words[I], nullptr);
    }
  }

  Binding *First;
  Binding *End;
  Object Allocator = firstToDefine("malloc"sv);
  Object Libc = firstToDefine("gnu_get_libc_version"sv);
  bool Succeeded = true;
};

} // namespace

Rebinding rebindAllocator(Binding *First, size_t Count) {
  Rebinder Work(First, Count);
  return {Work.run(), Work.allocatorIsGlibc()};
}

} // namespace tally::rt
