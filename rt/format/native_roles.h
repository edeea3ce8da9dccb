// The native functions that change what the runtime must do, or tell how a process ended.

#ifndef TALLY_RT_FORMAT_NATIVE_ROLES_H
#define TALLY_RT_FORMAT_NATIVE_ROLES_H

#include "rt/format/layout.h"

#include <string_view>
#include <sys/syscall.h>

namespace tally::layout {

struct NativeRole {
  std::string_view Symbol;
  Role Does;
  /// Whether a stand-in can pass its arguments on, so that code without probes is seen to call it.
  bool HasStandIn;
  /// The number by which syscall() does the same, or -1.
  long SystemCall = -1;
};

constexpr NativeRole NativeRoles[] = {
    {"execl", Role::Execs, false},
    {"execle", Role::Execs, false},
    {"execlp", Role::Execs, false},
    {"execv", Role::Execs, true},
    {"execve", Role::Execs, true, SYS_execve},
    {"execveat", Role::Execs, true, SYS_execveat},
    {"execvp", Role::Execs, true},
    {"execvpe", Role::Execs, true},
    {"fexecve", Role::Execs, true},
    {"_exit", Role::ExitsAtOnce, true, SYS_exit_group},
    {"_Exit", Role::ExitsAtOnce, true},
    {"quick_exit", Role::ExitsAtOnce, true},
    {"daemon", Role::ExitsAtOnce, true},
    {"abort", Role::Aborts, false},
    {"__assert_fail", Role::Aborts, false},
    {"vfork", Role::SharesMemory, false},
    {"_Fork", Role::SharesMemory, false},
    {"clone", Role::SharesMemory, false},
    {"unshare", Role::NeedsOneThread, true, SYS_unshare},
    {"setns", Role::NeedsOneThread, true, SYS_setns},
    {"landlock_restrict_self", Role::NeedsOneThread, true, 446}, // on every architecture
    {"setgid", Role::NeedsOneThread, true, SYS_setgid},
    {"setegid", Role::NeedsOneThread, true},
    {"setregid", Role::NeedsOneThread, true, SYS_setregid},
    {"setresgid", Role::NeedsOneThread, true, SYS_setresgid},
    {"setfsgid", Role::NeedsOneThread, true, SYS_setfsgid},
    {"setgroups", Role::NeedsOneThread, true, SYS_setgroups},
    {"initgroups", Role::NeedsOneThread, true},
    {"setuid", Role::GivesUpRights, true, SYS_setuid},
    {"seteuid", Role::GivesUpRights, true},
    {"setreuid", Role::GivesUpRights, true, SYS_setreuid},
    {"setresuid", Role::GivesUpRights, true, SYS_setresuid},
    {"setfsuid", Role::GivesUpRights, true, SYS_setfsuid},
    {"capset", Role::GivesUpRights, true, SYS_capset},
    {"chroot", Role::GivesUpRights, true, SYS_chroot},
    {"pivot_root", Role::GivesUpRights, true, SYS_pivot_root},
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
