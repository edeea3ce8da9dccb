// The lists of optional records that a header, a thread and a node have. They only grow, so any
// thread or signal handler may use them.

#ifndef TALLY_RT_STORE_SECTIONS_H
#define TALLY_RT_STORE_SECTIONS_H

#include "rt/format/layout.h"
#include "rt/os/system.h"

namespace tally::rt {

/// The newest of its kind, or null. Record starts with a Section.
template <typename Record> Record *findSection(layout::Section *const &List, uint32_t Kind) {
  layout::Section *Found = load(List);
  while (Found && Found->Kind != Kind)
    Found = Found->Previous;
  return reinterpret_cast<Record *>(Found);
}

/// The rest of the record must be filled in.
inline void addSection(layout::Section *&List, layout::Section &New, uint32_t Kind, uint64_t Size) {
  New.Kind = Kind;
  New.Size = static_cast<uint32_t>(Size);
  do
    New.Previous = load(List);
  while (!replace(List, New.Previous, &New));
}

} // namespace tally::rt

#endif
