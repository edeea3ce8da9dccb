// The records of the files that the process maps, with the build ids of those that are code.
// All of it needs the sampler's lock.

#ifndef TALLY_RT_MEMORY_MAPPED_FILES_H
#define TALLY_RT_MEMORY_MAPPED_FILES_H

#include "rt/format/memory.h"
#include "rt/os/system.h"
#include "rt/store/mapping.h"

namespace tally::rt {

template <typename Visitor> void forEachMappedFile(Visitor Visit) {
  // The program may have crashed by writing over anything.
  for (layout::Section *Link = load(TheHeader->Sections);
       reinterpret_cast<uintptr_t>(Link) - reinterpret_cast<uintptr_t>(TheHeader) < mappedSize();
       Link = Link->Previous)
    if (Link->Kind == layout::MappedFile::Is)
      Visit(*reinterpret_cast<layout::MappedFile *>(Link));
}

inline std::string_view pathOf(const layout::MappedFile &File) {
  return {reinterpret_cast<const char *>(&File + 1), File.Link.Size - sizeof(File)};
}

/// Makes the record if need be. Null if there are too many, or there is no memory.
layout::MappedFile *findMappedFile(uint64_t Identity, std::string_view Path, bool HasCode);
/// Fills in the size and build id from the ELF header at Start, which may be gone by now.
void describeImage(layout::MappedFile &File, uintptr_t Start);

} // namespace tally::rt

#endif
