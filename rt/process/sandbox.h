// What the runtime does when the program installs a seccomp filter: it makes no system call from
// then on, since any might kill the program, and goes on counting in room that it has set aside.
// The one exception is the recovery from a lost profile, without which the program would die
// anyway.

#ifndef TALLY_RT_PROCESS_SANDBOX_H
#define TALLY_RT_PROCESS_SANDBOX_H

namespace tally::rt {

/// Comes before the program's own system call. Strict mode takes the cycle counter away too.
void prepareForSandbox(bool IsStrict);
/// Comes after it, and undoes the above if it has failed.
void settleSandbox(bool HasFailed);

/// Ends the process by SIGSEGV or SIGBUS, from that signal's handler and with no system call: a
/// fault whose signal is blocked has its default action.
void dieInSandbox(int Signal);

} // namespace tally::rt

#endif
