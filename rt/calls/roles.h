// Finds the role of a native function by its symbol.

#ifndef TALLY_RT_CALLS_ROLES_H
#define TALLY_RT_CALLS_ROLES_H

#include "rt/format/native_roles.h"
#include "rt/os/system.h"

namespace tally::rt {

using layout::NativeRole;
using layout::NativeRoles;

inline bool hasStandIn(std::string_view Symbol) {
  for (const NativeRole &Entry : NativeRoles)
    if (same(Entry.Symbol, Symbol))
      return Entry.HasStandIn;
  return false;
}

inline layout::Role roleOf(std::string_view Symbol) {
  using namespace std::string_view_literals;
  for (const NativeRole &Entry : NativeRoles)
    if (same(Entry.Symbol, Symbol))
      return Entry.Does;
  bool IsLibraryThrow = startsWith(Symbol, "_ZSt"sv) &&
                        (contains(Symbol, "__throw_"sv) || contains(Symbol, "rethrow_exception"sv));
  return IsLibraryThrow ? layout::Role::Unwinds : layout::Role::None;
}

} // namespace tally::rt

#endif
