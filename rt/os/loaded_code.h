// Which ELF object an address lies in, and what it is called there. dladdr() would do, but it
// takes the loader's lock, which a thread may hold while it waits for the one that asks.

#ifndef TALLY_RT_OS_LOADED_CODE_H
#define TALLY_RT_OS_LOADED_CODE_H

#include <cstdint>
#include <link.h>
#include <string_view>

namespace tally::rt {

struct LoadedObject {
  bool IsKnown = false;  // false for generated code
  std::string_view Path; // empty for the program itself
  uintptr_t Bias = 0;    // from the file's addresses to the process's
  const ElfW(Dyn) *Dynamic = nullptr;
};

LoadedObject findLoadedObject(uintptr_t Address);
/// How that is answered before glibc 2.35. The unwinder's map of loaded code defines it.
LoadedObject findObjectInCodeMap(uintptr_t Address);
/// The table that an entry of the dynamic section points to, or null.
const void *findDynamicTable(const LoadedObject &Object, ElfW(Sxword) Tag);
/// The first dynamic symbol past After that defines Name, or null.
const ElfW(Sym) * findDefinition(const LoadedObject &Object, std::string_view Name,
                                 const ElfW(Sym) *After = nullptr);
/// The plainest dynamic symbol of the function at Address, or nothing.
std::string_view findDynamicSymbol(const LoadedObject &Object, uintptr_t Address);

struct Exporter {
  LoadedObject Object;
  bool SawAll = false;
};
/// The first object that defines Symbol. With threads it searches only those that the program was
/// linked with, as any other might be unloaded meanwhile.
Exporter findExporter(std::string_view Symbol);

} // namespace tally::rt

#endif
