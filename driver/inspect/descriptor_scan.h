// Finds the descriptors in a program's loaded bytes.
//
// Nothing lists them, since a list would keep the linker from dropping dead functions. So they are
// known by their shape, which is strict enough for that, and which `strip` leaves alone.

#ifndef TALLY_DRIVER_INSPECT_DESCRIPTOR_SCAN_H
#define TALLY_DRIVER_INSPECT_DESCRIPTOR_SCAN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace tally::inspect {

struct Segment {
  uint64_t Address;
  llvm::StringRef Bytes;
  bool IsCode;
};

struct CallSite {
  uint8_t Flags;          // layout::SiteFlags
  llvm::StringRef Callee; // empty if it has targets or is silent
};

struct ProbedFunction {
  llvm::StringRef Symbol;
  llvm::StringRef File;
  uint32_t Line = 0;
  llvm::StringRef LambdaLines;
  bool IsLight = false;
  bool IsLocal = false;
  uint64_t Entry = 0; // 0 if only probed code calls it
  std::vector<llvm::StringRef> Aliases;
  std::vector<CallSite> Sites;
};

/// It gives up with an error after reading many times FileBytes, which only a crafted file needs.
llvm::Expected<std::vector<ProbedFunction>> findDescriptors(llvm::ArrayRef<Segment> Segments,
                                                            size_t FileBytes);

} // namespace tally::inspect

#endif
