// The native functions that change what the runtime must do, or tell how a process ended.

#ifndef TALLY_RT_CALLS_ROLES_H
#define TALLY_RT_CALLS_ROLES_H

#include "rt/format/layout.h"
#include "rt/os/system.h"

namespace tally::rt {

struct NativeRole {
  std::string_view Symbol;
  layout::Role Does;
  /// Whether a stand-in can pass its arguments on, so that code without probes is seen to call it.
  bool HasStandIn;
};

constexpr NativeRole NativeRoles[] = {
    {"execl", layout::Role::Execs, false},
    {"execle", layout::Role::Execs, false},
    {"execlp", layout::Role::Execs, false},
    {"execv", layout::Role::Execs, true},
    {"execve", layout::Role::Execs, true},
    {"execveat", layout::Role::Execs, true},
    {"execvp", layout::Role::Execs, true},
    {"execvpe", layout::Role::Execs, true},
    {"fexecve", layout::Role::Execs, true},
    {"_exit", layout::Role::ExitsAtOnce, true},
    {"_Exit", layout::Role::ExitsAtOnce, true},
    {"quick_exit", layout::Role::ExitsAtOnce, true},
    {"daemon", layout::Role::ExitsAtOnce, true},
    {"abort", layout::Role::Aborts, false},
    {"__assert_fail", layout::Role::Aborts, false},
    {"vfork", layout::Role::SharesMemory, false},
    {"_Fork", layout::Role::SharesMemory, false},
    {"clone", layout::Role::SharesMemory, false},
    {"unshare", layout::Role::NeedsOneThread, true},
    {"setns", layout::Role::NeedsOneThread, true},
    {"setgid", layout::Role::NeedsOneThread, true},
    {"setegid", layout::Role::NeedsOneThread, true},
    {"setregid", layout::Role::NeedsOneThread, true},
    {"setresgid", layout::Role::NeedsOneThread, true},
    {"setgroups", layout::Role::NeedsOneThread, true},
    {"initgroups", layout::Role::NeedsOneThread, true},
    {"setuid", layout::Role::GivesUpRights, true},
    {"seteuid", layout::Role::GivesUpRights, true},
    {"setreuid", layout::Role::GivesUpRights, true},
    {"setresuid", layout::Role::GivesUpRights, true},
    {"capset", layout::Role::GivesUpRights, true},
    {"chroot", layout::Role::GivesUpRights, true},
    {"longjmp", layout::Role::Unwinds, false},
    {"_longjmp", layout::Role::Unwinds, false},
    {"siglongjmp", layout::Role::Unwinds, false},
    {"__longjmp_chk", layout::Role::Unwinds, false},
    {"__cxa_throw", layout::Role::Unwinds, false},
    {"__cxa_rethrow", layout::Role::Unwinds, false},
    {"_Unwind_Resume", layout::Role::Unwinds, false},
};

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
