// See ring.h.

#include "rt/events/ring.h"

#include "rt/events/formats.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/messages.h"
#include "rt/store/sections.h"
#include "rt/store/settings.h"

namespace tally::rt {

using namespace layout;

TALLY_THREAD_LOCAL Recorder *ThisRecorder;

namespace {

using namespace std::string_view_literals;

/// Once all rings take as much as this many full ones, they grow only to AssuredCells.
constexpr uint64_t MostFullRings = 64;
constexpr uint64_t AssuredCells = 256;

bool HasWarned;

EventCell *reserveCells(Thread &Me, uint64_t Count) {
  uint64_t Bytes = Count * sizeof(EventCell);
  fetchAdd(BytesOutsideLimit, Bytes);
  auto *Cells = static_cast<EventCell *>(reserve(Bytes, /*IsOptional=*/true));
  if (Cells) {
    addLocally(bytesOf(Me, Part::Events), Bytes);
    return Cells;
  }
  fetchAdd(BytesOutsideLimit, 0 - Bytes);
  if (replace(HasWarned, false, true))
    warn({"the profile has no room for more events; keeping fewer"sv},
         {"free some disk space, or lower TALLY_EVENTS"sv});
  return nullptr;
}

Recorder *makeRecorder(Thread &Me) {
  EventCell *Cells = load(HasWarned) ? nullptr : reserveCells(Me, MinRingCells);
  Recorder *New = Cells ? allocate<Recorder>(Me, Part::Events) : nullptr;
  if (!New)
    return nullptr;
  New->Owner = &Me;
  New->GrowsAt = New->Ring.Cells = MinRingCells;
  New->Ring.Segments[0] = Cells;
  addSection(Me.Sections, New->Ring, sizeof(Recorder));
  return New;
}

} // namespace

Recorder *attachRecorder(Thread &Me) {
  SignalsBlocked Blocked;
  if (ThisRecorder)
    return ThisRecorder;
  // A thread that takes over the record of an ended one goes on with its ring.
  auto *Own = findSection<Recorder>(Me.Sections);
  Own = Own ? Own : makeRecorder(Me);
  if (Own) {
    Own->MarkDepth = Own->CallDepth = 0;
    for (uintptr_t &Page : Own->ReadablePages)
      Page = 0;
  }
  return ThisRecorder = Own;
}

void growRing(Recorder &Own, uint64_t End) {
  SignalsBlocked Blocked;
  while (End > Own.GrowsAt) {
    uint64_t Cells = Own.Ring.Cells;
    bool HasRoom = (load(BytesOutsideLimit) / sizeof(EventCell)) + Cells <=
                   MostFullRings * TheSettings.EventCells;
    bool MayGrow = Cells < TheSettings.EventCells && (HasRoom || Cells < AssuredCells);
    EventCell *More = MayGrow ? reserveCells(*Own.Owner, Cells) : nullptr;
    Own.GrowsAt = More ? 2 * Cells : UINT64_MAX;
    if (More) {
      store(Own.Ring.Segments[segmentOf(Cells)], More);
      store(Own.Ring.Cells, 2 * Cells);
    }
  }
}

void forgetRecordersInChild() {
  ThisRecorder = nullptr;
  BytesOutsideLimit = 0;
  HasWarned = false;
  forgetFormats();
}

} // namespace tally::rt
