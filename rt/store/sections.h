// The lists of optional records that a header, a thread and a node have. They only grow, so any
// thread or signal handler may use them.

#ifndef TALLY_RT_STORE_SECTIONS_H
#define TALLY_RT_STORE_SECTIONS_H

#include "rt/format/layout.h"
#include "rt/store/arena.h"
#include "rt/store/trie.h"

namespace tally::rt {

/// The newest of its kind, or null. Record starts with a Section.
template <typename Record> Record *findSection(layout::Section *const &List) {
  layout::Section *Found = load(List);
  while (Found && Found->Kind != Record::Is)
    Found = Found->Previous;
  return reinterpret_cast<Record *>(Found);
}

/// All of New but the Section at its start must be filled in.
template <typename Record>
void addSection(layout::Section *&List, Record &New, uint64_t Size = sizeof(Record)) {
  auto &Link = reinterpret_cast<layout::Section &>(New);
  Link.Kind = Record::Is;
  Link.Size = static_cast<uint32_t>(Size);
  pushOnList(List, Link);
}

/// Returns the thread's section of that kind, which it adds if need be, or null.
template <typename Set> Set *sectionOfThread(layout::Thread &Me) {
  if (Set *Found = findSection<Set>(Me.Sections))
    return Found;
  Set *New = allocateExtra<Set>(Me);
  if (New)
    addSection(Me.Sections, *New);
  return New;
}

} // namespace tally::rt

#endif
