// Which library a function is in, and whether the timing of one of its groups is switched off.

#ifndef TALLY_RT_CALLS_REGIONS_GROUPS_H
#define TALLY_RT_CALLS_REGIONS_GROUPS_H

#include "rt/format/layout.h"

#include <string_view>

namespace tally::rt {

/// The name of the ELF file that Address lies in, or null.
const layout::Text *libraryAt(layout::Thread &Me, uintptr_t Address);

/// Each gives a new function the switches of its groups, one of which is its library. The first two
/// find that library, from an address or a symbol; the third takes it from Fn.Library.
void joinGroupsAt(layout::Thread &Me, layout::Function &Fn, uintptr_t Address);
void joinGroupsBySymbol(layout::Thread &Me, layout::Function &Fn,
                        const layout::Text *CallersLibrary);
void joinGroups(layout::Function &Fn);

void switchGroup(std::string_view Group, bool IsOn);

} // namespace tally::rt

#endif
