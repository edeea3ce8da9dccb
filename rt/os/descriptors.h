// Lets one of Tally's threads open files that the program cannot see, close or run out of.

#ifndef TALLY_RT_OS_DESCRIPTORS_H
#define TALLY_RT_OS_DESCRIPTORS_H

namespace tally::rt {

/// Gives the calling thread an empty table of descriptors of its own. False if it still shares one.
bool leaveSharedDescriptors();

} // namespace tally::rt

#endif
