// The native functions that change what the runtime must do, or tell how a process ended.

#ifndef TALLY_RT_FORMAT_NATIVE_ROLES_H
#define TALLY_RT_FORMAT_NATIVE_ROLES_H

#include "rt/format/layout.h"

#include <string_view>

namespace tally::layout {

struct NativeRole {
  std::string_view Symbol;
  Role Does;
  /// Whether a stand-in can pass its arguments on, so that code without probes is seen to call it.
  bool HasStandIn;
};

constexpr NativeRole NativeRoles[] = {
    {"execl", Role::Execs, false},
    {"execle", Role::Execs, false},
    {"execlp", Role::Execs, false},
    {"execv", Role::Execs, true},
    {"execve", Role::Execs, true},
    {"execveat", Role::Execs, true},
    {"execvp", Role::Execs, true},
    {"execvpe", Role::Execs, true},
    {"fexecve", Role::Execs, true},
    {"_exit", Role::ExitsAtOnce, true},
    {"_Exit", Role::ExitsAtOnce, true},
    {"quick_exit", Role::ExitsAtOnce, true},
    {"daemon", Role::ExitsAtOnce, true},
    {"abort", Role::Aborts, false},
    {"__assert_fail", Role::Aborts, false},
    {"vfork", Role::SharesMemory, false},
    {"_Fork", Role::SharesMemory, false},
    {"clone", Role::SharesMemory, false},
    {"unshare", Role::NeedsOneThread, true},
    {"setns", Role::NeedsOneThread, true},
    {"setgid", Role::NeedsOneThread, true},
    {"setegid", Role::NeedsOneThread, true},
    {"setregid", Role::NeedsOneThread, true},
    {"setresgid", Role::NeedsOneThread, true},
    {"setgroups", Role::NeedsOneThread, true},
    {"initgroups", Role::NeedsOneThread, true},
    {"setuid", Role::GivesUpRights, true},
    {"seteuid", Role::GivesUpRights, true},
    {"setreuid", Role::GivesUpRights, true},
    {"setresuid", Role::GivesUpRights, true},
    {"capset", Role::GivesUpRights, true},
    {"chroot", Role::GivesUpRights, true},
    {"longjmp", Role::Unwinds, false},
    {"_longjmp", Role::Unwinds, false},
    {"siglongjmp", Role::Unwinds, false},
    {"__longjmp_chk", Role::Unwinds, false},
    {"__cxa_throw", Role::Unwinds, false},
    {"__cxa_rethrow", Role::Unwinds, false},
    {"_Unwind_Resume", Role::Unwinds, false},
};

} // namespace tally::layout

#endif
