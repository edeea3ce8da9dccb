// Puts a copy in shared memory behind the records, and the profile's own file back again, while
// other threads are using them.
//
// Those threads wait at a FaultGate while the records are copied, so no count is lost, and a kill
// at any instant finds one whole set of records. The word at Flag says which: it is 1 in the file
// for as long as the copy is the one.

#ifndef TALLY_RT_STORE_MAPPING_MOVE_H
#define TALLY_RT_STORE_MAPPING_MOVE_H

#include "rt/store/mapping.h"

namespace tally::rt {

/// Copy is open for reading and writing, and is longer than the records will ever be. File is open
/// for writing. Both return false if the records stay where they were.
bool moveToCopy(const HeldMapping &Held, long Copy, long File, uint64_t Flag);
bool moveToFile(const HeldMapping &Held, long File, uint64_t Flag);

/// Writes the records to a file while threads go on counting.
bool writeRecords(long File);
bool writeAt(long File, const void *Bytes, uint64_t Size, uint64_t Offset);

/// Where the profile's own file is mapped, by which it is found if it has been renamed.
const void *fileMapping();
/// isReadable() for an address among the records, which a move does not mislead.
bool recordIsReadable(const void *Address);

/// Leaves the child with whole records of its parent's, which are Size bytes long.
void forgetMoveInChild(uint64_t Size);

} // namespace tally::rt

#endif
