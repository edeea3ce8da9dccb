// Reads a thread's events, for the runtime and the reader alike. The ring may be damaged, or in
// use: each event is copied first and checked afterwards, so none that comes out is torn.

#ifndef TALLY_RT_FORMAT_RING_WALK_H
#define TALLY_RT_FORMAT_RING_WALK_H

#include "rt/format/events.h"
#include "rt/format/list_walk.h"

#include <algorithm>

namespace tally::events {

struct Event {
  layout::EventHead Head;
  uint64_t Payload[layout::MaxPayloadWords];
};

inline uint64_t durationOf(const Event &One) {
  return layout::closesSpan(One.Head.Kind) && One.Head.Words != 0 ? One.Payload[0] : 0;
}

inline uint64_t nsIn(uint64_t Ticks, const layout::Header &Profile) {
  return static_cast<uint64_t>(__uint128_t{Ticks} * Profile.NsPerTickQ32 >> 32);
}

inline uint64_t nsSinceStart(uint64_t Ticks, const layout::Header &Profile) {
  return nsIn(Ticks - std::min(Ticks, Profile.StartTicks), Profile);
}

class RingWalk {
public:
  /// However many rings share their cells, it looks at no more than twice what the image can hold.
  explicit RingWalk(const Image &Records)
      : Records(Records), Lists(Records),
        StepsLeft(2 * Records.size() / sizeof(layout::EventCell)) {}

  /// Null if the thread has logged nothing.
  const layout::EventRing *ringOf(const layout::Thread &Record) {
    return Lists.findSection<layout::EventRing>(Record.Sections);
  }

  /// Hands Take up to Most events, newest first, since a writer takes the oldest away first. Their
  /// times do not rise. Returns how many the ring ever got, up to the newest of them.
  template <typename Taker>
  uint64_t read(const layout::EventRing &Ring, uint64_t Most, const Taker &Take) {
    uint64_t End = __atomic_load_n(&Ring.Position, __ATOMIC_ACQUIRE);
    uint64_t Cells = __atomic_load_n(&Ring.Cells, __ATOMIC_ACQUIRE);
    if (Cells == 0 || Cells > layout::MaxRingCells)
      return 0;
    uint64_t Count = 0;
    uint64_t Later = UINT64_MAX;
    Event Copy;
    for (uint64_t Back = 1; Back <= std::min(End, Cells) && Most != 0 && StepsLeft != 0; ++Back) {
      --StepsLeft;
      if (!copyEvent(Ring, Cells, End - Back, Copy))
        continue;
      // A signal handler may log between the taking of a cell and the reading of the clock.
      Later = Copy.Head.Ticks = std::min(Copy.Head.Ticks, Later);
      Count = std::max(Count, Copy.Head.Number + 1);
      Take(Copy);
      --Most;
    }
    return Count;
  }

private:
  bool copyCell(const layout::EventRing &Ring, uint64_t Cell, void *To) const {
    uint32_t Segment = layout::segmentOf(Cell);
    uintptr_t Address = reinterpret_cast<uintptr_t>(Ring.Segments[Segment]) +
                        ((Cell - layout::firstCellOf(Segment)) * sizeof(layout::EventCell));
    const layout::EventCell *Found = Records.find(reinterpret_cast<layout::EventCell *>(Address));
    if (Found)
      __builtin_memcpy(To, Found, sizeof(*Found));
    // The compiler must not read the cell again in place of the copy.
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return Found != nullptr;
  }

  bool copyEvent(const layout::EventRing &Ring, uint64_t Cells, uint64_t Position,
                 Event &Copy) const {
    const layout::EventHead &Head = Copy.Head;
    if (!copyCell(Ring, Position % Cells, &Copy) || Head.Words > layout::MaxPayloadWords ||
        Head.Kind > layout::EventKind::Exit)
      return false;
    for (uint32_t I = 1; I < layout::cellsFor(Head.Words); ++I)
      if (!copyCell(Ring, (Position + I) % Cells, reinterpret_cast<layout::EventCell *>(&Copy) + I))
        return false;
    return Head.Check == layout::checkOf(Position, Head, Copy.Payload);
  }

  const Image &Records;
  ListWalk Lists;
  uint64_t StepsLeft;
};

} // namespace tally::events

#endif
