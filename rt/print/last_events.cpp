// See last_events.h.

#include "rt/print/last_events.h"

#include "rt/calls/clock.h"
#include "rt/format/event_text.h"
#include "rt/format/event_wording.h"

#include <sys/mman.h>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;
using events::Event;

/// Keeps copies of the newest events that it is offered, since their threads may go on logging.
class Newest {
public:
  explicit Newest(uint64_t Most)
      : Bytes(Most * (sizeof(Event) + sizeof(Entry))),
        Copies(static_cast<Event *>(mapMemory(Bytes))),
        Entries(reinterpret_cast<Entry *>(Copies ? Copies + Most : nullptr)),
        Most(Copies ? Most : 0) {}
  ~Newest() {
    if (Copies)
      sys(SYS_munmap, Copies, Bytes);
  }
  Newest(const Newest &) = delete;
  Newest &operator=(const Newest &) = delete;

  /// Each thread's come newest first.
  void offer(const Event &New) {
    Entry Added = {New.Head.Ticks, Offers++, Copies + Count};
    if (Count == Most) {
      if (Most == 0 || !isNewer(Added, Entries[0]))
        return;
      std::pop_heap(Entries, Entries + Count--, isNewer);
      Added.Copy = Entries[Count].Copy;
    }
    copyBytes(Added.Copy, &New, sizeof(New.Head) + (New.Head.Words * sizeof(uint64_t)));
    Entries[Count++] = Added;
    std::push_heap(Entries, Entries + Count, isNewer);
  }

  uint64_t size() const { return Count; }
  const Event &takeOldest() {
    std::pop_heap(Entries, Entries + Count--, isNewer);
    return *Entries[Count].Copy;
  }

private:
  struct Entry {
    uint64_t Ticks;
    uint64_t Offer;
    Event *Copy;
  };
  static bool isNewer(const Entry &A, const Entry &B) {
    return A.Ticks != B.Ticks ? A.Ticks > B.Ticks : A.Offer < B.Offer;
  }

  size_t Bytes;
  Event *Copies;
  Entry *Entries; // a heap, with the oldest on top
  uint64_t Most;
  uint64_t Count = 0;
  uint64_t Offers = 0;
};

void addEvent(Transcript &Out, const Event &One) {
  constexpr size_t TimeWidth = 14;
  constexpr size_t TidWidth = 9;
  const layout::Header &Profile = Out.records().header();
  Cell Time;
  wording::writeSeconds(Time, events::nsSinceStart(One.Head.Ticks, Profile));
  Out.alignRight(Time, TimeWidth)
          .alignRight(Cell() << static_cast<uint64_t>(One.Head.Tid), TidWidth)
          .addSpaces(2 + wording::indentOf(One.Head.Depth))
      << wording::signOf(One.Head.Kind);
  if (layout::isOfCall(One.Head.Kind))
    Out.addName(static_cast<const layout::Function *>(One.Head.Subject));
  else
    Out << events::EventText(Out.records(), One).view();
  if (layout::closesSpan(One.Head.Kind))
    Out << " ("sv << formatTime(events::nsIn(events::durationOf(One), Profile)) << ")"sv;
  Out.endLine();
}

template <typename Action> void forEachRing(const Image &Records, const Action &Act) {
  events::RingWalk Walk(Records);
  forEachThread(Records, [&](const layout::Thread &Record) {
    if (const layout::EventRing *Ring = Walk.ringOf(Record))
      Act(Walk, *Ring);
  });
}

} // namespace

void addLastEvents(Transcript &Out, uint64_t Most) {
  constexpr uint64_t MostEver = 1 << 20;
  uint64_t Cells = 0;
  forEachRing(Out.records(), [&](events::RingWalk &, const auto &Ring) { Cells += Ring.Cells; });
  Newest Kept(std::min({Most, Cells, MostEver}));
  uint64_t Logged = 0;
  forEachRing(Out.records(), [&](events::RingWalk &Walk, const auto &Ring) {
    Logged += Walk.read(Ring, Most, [&](const Event &One) { Kept.offer(One); });
  });
  if (Kept.size() == 0)
    return;
  calibrateClock();
  Out << "tally: the last "sv << groupDigits(Kept.size()) << " of "sv << groupDigits(Logged)
      << (Logged == 1 ? " event"sv : " events"sv) << " (seconds since the start, thread id)"sv;
  Out.endLine();
  while (Kept.size() != 0)
    addEvent(Out, Kept.takeOldest());
}

} // namespace tally::rt
