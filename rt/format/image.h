// Checked access to the records of a profile, wherever its bytes are mapped.

#ifndef TALLY_RT_FORMAT_IMAGE_H
#define TALLY_RT_FORMAT_IMAGE_H

#include "rt/format/layout.h"

#include <string_view>

namespace tally {

/// The bytes may be corrupt, and a running process may be changing them: read each field once.
class Image {
public:
  /// Bytes is 8-byte aligned and holds at least a header.
  Image(const void *Bytes, size_t Size)
      : Bytes(static_cast<const char *>(Bytes)), Size(Size), Base(header().Base) {}

  const layout::Header &header() const { return *reinterpret_cast<const layout::Header *>(Bytes); }
  size_t size() const { return Size; }

  /// The record at a recorded address, or null unless it and Trailing more bytes are all here.
  template <typename Record>
  const Record *find(const Record *Address, uint64_t Trailing = 0) const {
    uint64_t Offset = reinterpret_cast<uintptr_t>(Address) - Base;
    if (!Address || Offset % alignof(Record) != 0 || Offset < sizeof(layout::Header) ||
        Offset > Size || Trailing > Size || sizeof(Record) + Trailing > Size - Offset)
      return nullptr;
    return reinterpret_cast<const Record *>(Bytes + Offset);
  }

  /// These two take a field or a record that is in the image.
  uint64_t offsetOf(const void *Found) const { return static_cast<const char *>(Found) - Bytes; }
  uint64_t bytesFrom(const void *Found) const { return Size - offsetOf(Found); }

  /// Empty if it is null or not all here.
  std::string_view text(const layout::Text *Address) const {
    const layout::Text *Found = find(Address);
    uint64_t Length = Found ? Found->Size : 0;
    if (!Found || !find(Address, Length))
      return {};
    return {layout::charsOf(*Found), Length};
  }

private:
  const char *Bytes;
  size_t Size;
  uint64_t Base;
};

} // namespace tally

#endif
