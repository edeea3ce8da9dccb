// Checked access to the lists of sections in an image.

#ifndef TALLY_RT_FORMAT_SECTION_WALK_H
#define TALLY_RT_FORMAT_SECTION_WALK_H

#include "rt/format/image.h"

namespace tally {

/// Use each list only once, or a few times where there is one of it.
class SectionWalk {
public:
  explicit SectionWalk(const Image &Records)
      : Records(Records), StepsLeft(Records.size() / sizeof(layout::Section)) {}

  /// The section at Address, which then moves on to the next. Null at the end. All of its Size
  /// bytes are in the image.
  const layout::Section *next(const layout::Section *&Address, uint32_t &Size) {
    const layout::Section *Found = StepsLeft != 0 ? Records.find(Address) : nullptr;
    Size = Found ? Found->Size : 0;
    if (Size < sizeof(layout::Section) || !Records.find(Address, Size - sizeof(layout::Section)))
      return nullptr;
    --StepsLeft;
    Address = Found->Previous;
    return Found;
  }

  /// The newest of its kind that has room for Record and Trailing more bytes, or null.
  template <typename Record>
  const Record *find(const layout::Section *List, uint32_t Kind, uint64_t Trailing = 0) {
    uint32_t Size = 0;
    while (const layout::Section *Found = next(List, Size))
      if (Found->Kind == Kind && Size >= sizeof(Record) + Trailing)
        return reinterpret_cast<const Record *>(Found);
    return nullptr;
  }

private:
  const Image &Records;
  uint64_t StepsLeft; // sections do not overlap, so this ends any list that loops
};

} // namespace tally

#endif
