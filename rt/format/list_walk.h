// The one way to follow a list in a profile, whose bytes may be damaged or changing.
//
// A list ends at a link that leaves the image, or soon after it has begun to loop. Records do not
// overlap, so all lists fit in the image together: once a walk has met that many bytes, it stops.
// Whatever the bytes are, its time so stays in proportion to their size.

#ifndef TALLY_RT_FORMAT_LIST_WALK_H
#define TALLY_RT_FORMAT_LIST_WALK_H

#include "rt/format/image.h"

namespace tally {

/// Use one walk for each pass over the image.
class ListWalk {
public:
  explicit ListWalk(const Image &Records) : Records(Records), BytesLeft(Records.size()) {}

  /// Visit takes each record, and returns the address of the next, or null to stop.
  template <typename Record, typename Action> void follow(const Record *Address, Action Visit) {
    // A list that loops comes back to Landmark, which moves on after 1, 2, 4... steps.
    const Record *Landmark = nullptr;
    for (uint64_t Steps = 0; Address; ++Steps) {
      const Record *Found = Records.find(Address);
      if (!Found || Found == Landmark || !spend(sizeof(Record))) {
        Damaged = true;
        return;
      }
      if ((Steps & (Steps + 1)) == 0)
        Landmark = Found;
      Address = Visit(*Found);
    }
  }

  /// For the usual list, which leads from the newest record through Previous.
  template <typename Record, typename Action> void forEach(const Record *Newest, Action Visit) {
    follow(Newest, [&](const Record &Found) {
      Visit(Found);
      return Found.Previous;
    });
  }

  /// Visit takes each section and its size, all of which is in the image, until it returns false.
  template <typename Action> void forEachSection(const layout::Section *List, Action Visit) {
    follow(List, [&](const layout::Section &Found) {
      uint32_t Size = Found.Size;
      bool IsWhole = Size >= sizeof(Found) && Size <= Records.bytesFrom(&Found);
      Damaged |= !IsWhole;
      return IsWhole && Visit(Found, Size) ? Found.Previous : nullptr;
    });
  }

  /// The newest section of Record's kind that has room for it and Trailing more bytes, or null.
  template <typename Record>
  const Record *findSection(const layout::Section *List, uint64_t Trailing = 0) {
    const Record *Result = nullptr;
    forEachSection(List, [&](const layout::Section &Found, uint32_t Size) {
      if (Found.Kind == Record::Is && Size >= sizeof(Record) + Trailing)
        Result = reinterpret_cast<const Record *>(&Found);
      return !Result;
    });
    return Result;
  }

  /// For each record that the section of Set's kind lists, if there is one.
  template <typename Set, typename Action>
  void forEachInSet(const layout::Section *List, Action Visit) {
    if (const Set *Found = findSection<Set>(List))
      forEach(Found->Newest, Visit);
  }

  /// Counts bytes that follow a record, before they are read. False if the image has no such room.
  bool spend(uint64_t Bytes) {
    bool IsThere = Bytes <= BytesLeft;
    BytesLeft -= IsThere ? Bytes : BytesLeft;
    Damaged |= !IsThere;
    return IsThere;
  }

  /// Whether any list was cut short.
  bool isDamaged() const { return Damaged; }

private:
  const Image &Records;
  uint64_t BytesLeft;
  bool Damaged = false;
};

} // namespace tally

#endif
