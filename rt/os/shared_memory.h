// Whether a file in /dev/shm would outlive this process, and be where other processes look for it.

#ifndef TALLY_RT_OS_SHARED_MEMORY_H
#define TALLY_RT_OS_SHARED_MEMORY_H

#include <cstdint>

namespace tally::rt {

/// False in a container, under another root, and where the process has a /dev/shm of its own.
bool sharedMemoryIsTheMachines();

/// Whether systemd or elogind runs the machine. They remove a user's files in /dev/shm as that
/// user's last session or service ends, which is known as RemoveIPC.
bool machineHasCleaner();
/// Whether their sessions leave this user's files alone, whatever they are set to do.
bool isSystemUser(uint32_t User);
/// It asks their settings, for the user and for the service that the process belongs to.
bool cleanerSpares(uint32_t User);

} // namespace tally::rt

#endif
