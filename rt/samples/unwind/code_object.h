// A program or library that is, or once was, loaded in this process.

#ifndef TALLY_RT_SAMPLES_UNWIND_CODE_OBJECT_H
#define TALLY_RT_SAMPLES_UNWIND_CODE_OBJECT_H

#include "rt/format/samples.h"

#include <cstdint>
#include <string_view>

namespace tally::rt {

struct AddressRange {
  bool contains(uintptr_t Address) const { return Address >= Begin && Address < End; }
  uintptr_t Begin;
  uintptr_t End;
};

/// Once the code map has handed it out, it never changes or goes away.
struct CodeObject {
  std::string_view buildId() const { return {BuildId, BuildIdSize}; }

  AddressRange Range;
  uintptr_t Bias;          // from the file's addresses to the process's
  AddressRange FrameIndex; // .eh_frame_hdr, which may be empty
  std::string_view Path;   // absolute
  /// These tell a file that has no build id. They are 0 if it has one, or was already deleted.
  uint64_t FileSize;
  uint64_t ModifiedNs;
  uint16_t Index; // from 0, in the order in which the objects were first asked for
  bool IsProgram;
  uint8_t BuildIdSize;
  char BuildId[layout::MostBuildIdBytes];
};

} // namespace tally::rt

#endif
