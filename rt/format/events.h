// The flight recorder's records: a ring of events for each thread that logs.
//
// Nothing is locked, so a cell may be half written: by a thread that was killed, by one that is
// still at it, or by one that a signal handler lapped. An event is whole if its check adds up, and
// the check covers its position, so that one from an earlier lap does not pass for a new one.

#ifndef TALLY_RT_FORMAT_EVENTS_H
#define TALLY_RT_FORMAT_EVENTS_H

#include "rt/format/section_kinds.h"

namespace tally::layout {

enum class EventKind : uint8_t { Log, MarkBegin, MarkEnd, Entry, Exit };
constexpr const char *EventKindNames[] = {"log", "begin", "end", "entry", "exit"};

constexpr bool isOfCall(EventKind Kind) {
  return Kind == EventKind::Entry || Kind == EventKind::Exit;
}
constexpr bool opensSpan(EventKind Kind) {
  return Kind == EventKind::MarkBegin || Kind == EventKind::Entry;
}
constexpr bool closesSpan(EventKind Kind) {
  return Kind == EventKind::MarkEnd || Kind == EventKind::Exit;
}

/// Starts a cell. The payload follows it, and runs on through as many cells as it needs. That of
/// an end or an exit starts with the duration in ticks; format.h tells the rest.
struct EventHead {
  uint64_t Check;
  uint64_t Ticks;
  uint64_t Number;     // how many its ring got before it
  const void *Subject; // a call's Function, a format's Text, or null if the payload has the format
  int32_t Tid;
  uint16_t Depth;
  EventKind Kind;
  uint8_t Words; // of payload
};

constexpr uint32_t CellWords = 10;
constexpr uint32_t HeadWords = sizeof(EventHead) / sizeof(uint64_t);
constexpr uint32_t FirstCellPayload = CellWords - HeadWords;
constexpr uint32_t MaxEventCells = 13;
constexpr uint32_t MaxPayloadWords = (MaxEventCells * CellWords) - HeadWords;

struct EventCell {
  uint64_t Words[CellWords];
};

constexpr uint32_t cellsFor(uint32_t PayloadWords) {
  return (HeadWords + PayloadWords + CellWords - 1) / CellWords;
}

constexpr uint64_t MinRingCells = 16;
constexpr uint64_t MaxRingCells = uint64_t{16} << 20;
constexpr uint32_t MaxRingSegments = 21;

/// A ring doubles until it has its size, so a thread that logs little takes little room. Segment 0
/// has the first MinRingCells, and each later one as many as all before it.
constexpr uint32_t segmentOf(uint64_t Cell) {
  return 60 - __builtin_clzll(Cell | (MinRingCells - 1));
}
constexpr uint64_t firstCellOf(uint32_t Segment) {
  return (MinRingCells / 2 << Segment) & ~(MinRingCells - 1);
}

struct EventRing {
  static constexpr SectionKind Is = SectionKind::EventRing;
  Section Link;
  uint64_t Position; // the cells taken so far; the next is this modulo Cells
  uint64_t Count;    // the events begun so far
  uint64_t Cells;    // a power of two, which changes only before the first lap ends
  EventCell *Segments[MaxRingSegments];
};

static_assert(sizeof(EventHead) == 40 && sizeof(EventRing) == 208 && MaxEventCells <= MinRingCells);
static_assert(segmentOf(MinRingCells) == 1 && segmentOf(MaxRingCells - 1) == MaxRingSegments - 1);

[[gnu::always_inline]] inline uint64_t checkOf(uint64_t Position, const EventHead &Head,
                                               const uint64_t *Payload) {
  uint64_t Check = ~Position;
  auto Add = [&](uint64_t Word) {
    Check = (Check ^ Word) * 0x9e3779b97f4a7c15;
    Check = Check << 29 | Check >> 35;
  };
  Add(static_cast<uint32_t>(Head.Tid) | uint64_t{Head.Depth} << 32 |
      static_cast<uint64_t>(Head.Kind) << 48 | uint64_t{Head.Words} << 56);
  Add(reinterpret_cast<uintptr_t>(Head.Subject));
  Add(Head.Number);
#pragma GCC unroll 5
  for (uint32_t I = 0; I < Head.Words; ++I)
    Add(Payload[I]);
  Add(Head.Ticks);
  return Check;
}

} // namespace tally::layout

#endif
