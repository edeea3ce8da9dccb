// Writing to a thread's ring of events.
//
// Each thread has its own, so threads share no cache line and need no bus lock. Its signal
// handlers write to it too: one instruction takes the cells, and nothing else is shared.

#ifndef TALLY_RT_EVENTS_RING_H
#define TALLY_RT_EVENTS_RING_H

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/format/events.h"
#include "rt/os/system.h"

namespace tally::rt {

struct OpenMark;
struct OpenCall;

/// A ring, and what only its thread needs.
struct Recorder {
  static constexpr layout::SectionKind Is = layout::EventRing::Is;
  layout::EventRing Ring;
  uint64_t GrowsAt; // the position past which the ring doubles
  uint64_t MarkDepth;
  uint64_t CallDepth;
  OpenMark *Marks;
  OpenCall *Calls;
  layout::Thread *Owner;
  uintptr_t ReadablePages[8]; // where strings have been found
};

[[gnu::visibility("hidden")]] extern TALLY_THREAD_LOCAL Recorder *ThisRecorder;

/// Finds or makes the ring of the calling thread, whose record is Me. Null if there is no room.
Recorder *attachRecorder(layout::Thread &Me);
void forgetRecordersInChild();

inline Recorder *currentRecorder() {
  layout::Thread *Me = currentThread();
  if (__builtin_expect(!Me, false))
    return nullptr;
  return __builtin_expect(ThisRecorder != nullptr, true) ? ThisRecorder : attachRecorder(*Me);
}

/// Doubles the ring until it reaches End, or for good.
void growRing(Recorder &Own, uint64_t End);

/// Stands for the time at which the event gets its place.
constexpr uint64_t TimeOfWriting = 0;

[[gnu::always_inline]] inline uint64_t *cellAt(const layout::EventRing &Ring, uint64_t Position) {
  uint64_t Cell = Position & (Ring.Cells - 1);
  uint32_t Segment = layout::segmentOf(Cell);
  return Ring.Segments[Segment][Cell - layout::firstCellOf(Segment)].Words;
}

/// Returns the event's time. Outdent leaves marks that it ends out of its depth.
[[gnu::always_inline]] inline uint64_t writeEvent(Recorder &Own, layout::EventKind Kind,
                                                  const void *Subject, const uint64_t *Payload,
                                                  uint32_t Words, uint64_t Ticks = TimeOfWriting,
                                                  uint64_t Outdent = 0) {
  using namespace layout;
  uint64_t Cells = cellsFor(Words);
  uint64_t Position = fetchAddLocally(Own.Ring.Position, Cells);
  uint64_t Number = fetchAddLocally(Own.Ring.Count, 1);
  if (__builtin_expect(Position + Cells > Own.GrowsAt, false))
    growRing(Own, Position + Cells);

  uint64_t Depth = Own.MarkDepth + Own.CallDepth - Outdent;
  EventHead Head = {0,
                    Ticks != TimeOfWriting ? Ticks : readClock(),
                    Number,
                    Subject,
                    Own.Owner->Tid,
                    static_cast<uint16_t>(Depth < UINT16_MAX ? Depth : UINT16_MAX),
                    Kind,
                    static_cast<uint8_t>(Words)};
  Head.Check = checkOf(Position, Head, Payload);
  uint64_t *Cell = cellAt(Own.Ring, Position);
  *reinterpret_cast<EventHead *>(Cell) = Head;
#pragma GCC unroll 5
  for (uint32_t I = 0, At = HeadWords; I < Words; ++I, ++At) {
    if (At == CellWords) {
      Cell = cellAt(Own.Ring, ++Position);
      At = 0;
    }
    Cell[At] = Payload[I];
  }
  return Head.Ticks;
}

/// Gives Stack its memory when it is first needed. Only the pages that are used become resident.
template <typename Element> Element *stackOf(Element *&Stack, size_t Count) {
  if (__builtin_expect(!Stack, false)) {
    SignalsBlocked Blocked;
    Stack = Stack ? Stack : static_cast<Element *>(mapMemory(Count * sizeof(Element)));
  }
  return Stack;
}

} // namespace tally::rt

#endif
