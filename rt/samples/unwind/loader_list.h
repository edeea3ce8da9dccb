// Finds an object in the list that the dynamic loader keeps for debuggers, and reads its headers.
// Another thread, or the interrupted one, may be changing that list.

#ifndef TALLY_RT_SAMPLES_UNWIND_LOADER_LIST_H
#define TALLY_RT_SAMPLES_UNWIND_LOADER_LIST_H

#include "rt/samples/unwind/code_object.h"
#include "rt/samples/unwind/process_memory.h"

namespace tally::rt {

/// An object as it lies in memory.
struct LoadedImage {
  enum Kinds : uint8_t {
    Program,
    Vdso,
    StartupLibrary,
    OtherLibrary, // the only kind that may be unloaded
  };

  AddressRange Range;
  uintptr_t Bias;
  AddressRange FirstMapping; // the pages of the first segment that come from the file
  AddressRange FrameIndex;
  AddressRange BuildId;
  uintptr_t Dynamic;
  uintptr_t Name; // of the name under which it was loaded
  Kinds Kind;
};

void noteAuxiliaryVector();
bool findLoadedImage(MemoryReader &Memory, uintptr_t Address, LoadedImage &Into);

} // namespace tally::rt

#endif
