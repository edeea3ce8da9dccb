// Finds optional records in the lists of sections that headers, threads and nodes have.

#ifndef TALLY_DRIVER_READER_SECTIONS_H
#define TALLY_DRIVER_READER_SECTIONS_H

#include "rt/image.h"

namespace tally::reader {

class SectionFinder {
public:
  explicit SectionFinder(const Image &Records)
      : Records(Records), StepsLeft(Records.size() / sizeof(layout::Section)) {}

  /// The newest of its kind, or null. Ask once for each list.
  template <typename Record> const Record *find(const layout::Section *List, uint32_t Kind) {
    for (; StepsLeft != 0; --StepsLeft) {
      const layout::Section *Found = Records.find(List);
      if (!Found)
        break;
      if (Found->Kind == Kind && Found->Size >= sizeof(Record))
        return Records.find(reinterpret_cast<const Record *>(List));
      List = Found->Previous;
    }
    return nullptr;
  }

private:
  const Image &Records;
  uint64_t StepsLeft; // sections do not overlap, so this ends any list that loops
};

} // namespace tally::reader

#endif
