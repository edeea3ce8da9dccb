// What the model knows of a process's memory, and of the static data of its binaries.

#ifndef TALLY_DRIVER_MODEL_MEMORY_H
#define TALLY_DRIVER_MODEL_MEMORY_H

#include "rt/format/memory.h"

#include <optional>
#include <string>
#include <vector>

namespace tally::model {

struct ResidentFile {
  std::string Path;
  std::string BuildId; // in hexadecimal; empty if it has none
  uint64_t CodeBytes = 0;
  uint64_t DataBytes = 0;
  bool IsBinary = false; // a program or a library
};

struct MemoryPoint {
  uint64_t TimeNs = 0;
  uint64_t RssBytes = 0;
  uint64_t HeadroomBytes = layout::UnknownBytes;
};

struct Growth {
  std::vector<uint32_t> Frames; // FunctionIds, outermost first; never empty
  bool IsCut = false;           // outer frames are missing
  uint64_t Bytes = 0;
};

struct AllocatorView {
  uint64_t TimeNs = 0;
  uint64_t InUseBytes = 0;
  uint64_t FreeBytes = 0;
};

/// As of the last sample. Times count from the start of the process.
struct Memory {
  bool IsSampled = false;
  uint64_t TimeNs = 0;
  uint64_t RssBytes = 0; // the sum of Pages
  uint64_t PeakRssBytes = 0;
  uint64_t SwapBytes = 0;
  uint64_t MinorFaults = 0;
  uint64_t MajorFaults = 0;
  layout::PageBytes Pages = {};
  std::optional<layout::Headroom> Nearest;
  std::optional<AllocatorView> Allocator;
  std::vector<ResidentFile> Files; // the largest is first
  std::vector<MemoryPoint> Timeline;
  std::vector<Growth> Growths; // the largest is first
};

struct StaticItem {
  std::string Name; // of a section, or an object's symbol
  uint64_t Bytes = 0;
  bool IsThreadLocal = false;
};

/// How the file on disk compares with the one that ran.
enum class BinaryState : uint8_t { Same, Unchecked, Changed, Gone };

/// A binary that has changed or gone has no sections or objects. The largest of each is first.
struct Binary {
  std::string Path;
  std::string BuildId;
  BinaryState State = BinaryState::Gone;
  std::vector<StaticItem> Sections;
  std::vector<StaticItem> Objects;
};

} // namespace tally::model

#endif
