// Which file a loaded object came from.

#ifndef TALLY_RT_SAMPLES_UNWIND_OBJECT_FILES_H
#define TALLY_RT_SAMPLES_UNWIND_OBJECT_FILES_H

#include "rt/samples/unwind/loader_list.h"

namespace tally::rt {

/// Fills in the path, which then lies in the reader's spare room. If the object has no build id,
/// it also fills in the file's size and time.
void identifyFile(MemoryReader &Memory, const LoadedImage &Image, CodeObject &Into);

} // namespace tally::rt

#endif
