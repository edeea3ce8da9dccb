// Finds the FDE of an address through the sorted table in .eh_frame_hdr, and reads its headers.

#ifndef TALLY_RT_SAMPLES_UNWIND_FRAME_ENTRIES_H
#define TALLY_RT_SAMPLES_UNWIND_FRAME_ENTRIES_H

#include "rt/samples/unwind/code_object.h"
#include "rt/samples/unwind/process_memory.h"

namespace tally::rt {

struct FrameEntry {
  uintptr_t Fde;
  AddressRange Function;
  AddressRange CommonInstructions; // the CIE's
  AddressRange Instructions;
  uint64_t CodeFactor;
  uint64_t DataFactor;
  uint64_t ReturnColumn;
  uint8_t PointerEncoding;
  bool HasExtraData;
  bool IsSignalFrame;
};

bool findFrameEntry(MemoryReader &Memory, const CodeObject &Object, uintptr_t Address,
                    FrameEntry &Into);

} // namespace tally::rt

#endif
