// What stands in for the few functions of libc by which a program could see Tally, be harmed by it
// or end unnoticed. Code without probes calls them too, which no hook would see.
//
// Where libc is shared they are rebound as the runtime starts. A static program gets the most
// important from the linker, and the others are noticed only where probed code calls them.

#ifndef TALLY_RT_PROCESS_STAND_INS_H
#define TALLY_RT_PROCESS_STAND_INS_H

namespace tally::rt {

/// Calls libc.
void placeStandIns();
/// Whether all code's calls of the functions that have a role come through stand-ins.
bool rolesHaveStandIns();
/// Whether nothing can ask for a signal's action but through a stand-in.
bool signalActionsAreHidden();

} // namespace tally::rt

#endif
