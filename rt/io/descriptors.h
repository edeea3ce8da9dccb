// The name of the file, socket or pipe behind each descriptor.
//
// A name is asked of the kernel at a descriptor's first use, and kept until it is closed. So it
// does not matter who opened it, or how.

#ifndef TALLY_RT_IO_DESCRIPTORS_H
#define TALLY_RT_IO_DESCRIPTORS_H

#include "rt/format/layout.h"

namespace tally::rt {

/// Null if there is no room, or if the caller is the child of vfork.
const layout::Text *nameOfDescriptor(layout::Thread &Me, int Descriptor);
/// For those from First to Last, which are about to be closed or replaced.
void forgetDescriptors(unsigned First, unsigned Last);
/// Has them named anew, but remembers which were accepted.
void forgetNames(unsigned First, unsigned Last);
/// All connections that one listening socket accepts share its name.
void noteAcceptedSocket(int Descriptor);
void forgetDescriptorNamesInChild();

} // namespace tally::rt

#endif
