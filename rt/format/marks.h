// Takes a mark of a profile whose process may be running. One from outside writes nothing to it.

#ifndef TALLY_RT_FORMAT_MARKS_H
#define TALLY_RT_FORMAT_MARKS_H

#include "rt/format/atomics.h"
#include "rt/format/counters.h"
#include "rt/format/pauses.h"
#include "rt/format/scratch.h"
#include "rt/format/snapshots.h"

#include <algorithm>
#include <cstring>

namespace tally {

inline uint64_t valueIn(const layout::Mark &Taken, uint64_t Offset) {
  const layout::MarkEntry *First = entriesOf(Taken);
  const layout::MarkEntry *Found = std::partition_point(
      First, First + Taken.Count, [&](const layout::MarkEntry &At) { return At.Offset < Offset; });
  return Found != First + Taken.Count && Found->Offset == Offset ? Found->Value : 0;
}

/// What open calls have gathered so far goes into the mark as if they had handed it over.
class MarkTaker : public CounterVisitor {
public:
  /// The mark is of Now, or of the latest clock read of any thread. Empty without memory.
  static Scratch take(const Image &Records, uint64_t Now, layout::MarkKind Kind,
                      std::string_view Name = {}) {
    // No record has more than one counter in each eight bytes.
    Scratch Room(sizeof(layout::Mark) + (2 * Records.size()));
    if (!Room.bytes())
      return Room;
    const layout::Header &Header = Records.header();
    layout::Mark &Taken = *Room.mark();
    Taken = {layout::MarkMagic, Header.StartUnixNs, latestRead(Records, Now), 0, 0, Kind, 0, {}};
    Taken.UnixNs = Header.StartUnixNs + nsSinceStart(Header, Taken.Ticks);
    Taken.NameSize = static_cast<uint32_t>(std::min(Name.size(), sizeof(Taken.Name)));
    std::copy_n(Name.data(), Taken.NameSize, Taken.Name);
    MarkTaker Taker(Records, Taken);
    Taker.add(&Header.Pauses, layout::pausedTicksAt(rt::load(Header.Pauses), Taken.Ticks));
    CounterWalk(Records, Taker).run();
    Taker.sort();
    return Room;
  }

  template <typename Field> void level(const Field &Live) {
    uint64_t Bits = 0;
    Field Value = rt::load(Live);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a pointer.
    __builtin_memcpy(&Bits, static_cast<const void *>(&Value), sizeof(Field));
    if (Bits != 0)
      add(static_cast<const void *>(&Live), Bits);
  }
  template <typename Field> void count(const Field &Live) { level(Live); }
  void sum(const double &Live) { level(Live); }
  void calls(const int64_t &Counter) {
    if (uint64_t Calls = layout::callsIn(rt::load(Counter)))
      add(&Counter, Calls);
  }

  void thread(const layout::Thread &Record) {
    if (rt::load(Record.HasEnded) != 0)
      return;
    addOpenTime(Record);
    addOpenMetrics(Record);
  }

  void latency(const layout::Latency &Record) {
    using namespace layout;
    size_t Bucket = uncountedBucketOf(Record);
    if (const Octave *Counts = Bucket != NoBucket
                                   ? Records.find(Record.Octaves[Bucket / BucketsPerOctave])
                                   : nullptr) {
      const uint64_t &Calls = Counts->Calls[Bucket % BucketsPerOctave];
      add(&Calls, rt::load(Calls) + 1, /*Overrides=*/true);
    }
  }

  /// Asks the value's thread to start a new minimum and maximum for the next interval. If that
  /// thread adds a sample before the request lands, the interval's extremes stay unknown.
  void value(const layout::ValueSums &Sums) const {
    if (Taken.Kind != layout::MarkKind::FromOutside)
      rt::store(const_cast<uint64_t &>(Sums.RestartAt), rt::load(Sums.Count));
  }

private:
  MarkTaker(const Image &Records, layout::Mark &Taken)
      : Records(Records), Taken(Taken), Lists(Records) {}

  static uint64_t latestRead(const Image &Records, uint64_t Now) {
    ListWalk(Records).forEach(Records.header().NewestThread, [&](const layout::Thread &Record) {
      Now = std::max(Now, rt::load(Record.LastRead));
    });
    return Now;
  }

  /// Until sort(), the low bit of an offset says that another entry for it takes precedence.
  void add(const void *Field, uint64_t Value, bool Overrides = false) {
    uint64_t Key = (2 * Records.offsetOf(Field)) + (Overrides ? 0 : 1);
    if ((Taken.Count + 1) * sizeof(layout::MarkEntry) <= 2 * Records.size())
      entriesOf(Taken)[Taken.Count++] = {Key, Value};
  }

  void sort() {
    using Entry = layout::MarkEntry;
    Entry *First = entriesOf(Taken);
    Entry *End = First + Taken.Count;
    std::sort(First, End, [](const Entry &A, const Entry &B) { return A.Offset < B.Offset; });
    std::for_each(First, End, [](Entry &One) { One.Offset /= 2; });
    End = std::unique(First, End, [](Entry &A, Entry &B) { return A.Offset == B.Offset; });
    Taken.Count = End - First;
  }

  /// The owner's sum and the start of its open stretch must be of one instant.
  void addOpenTime(const layout::Thread &Record) {
    // A thread is seldom in the middle of a hand-over, unless it has died or been stopped there.
    constexpr int MostTries = 100;
    for (int Try = 0; Try <= MostTries; ++Try) {
      uint64_t LastRead = rt::load(Record.LastRead);
      bool WasInHook = rt::load(Record.InHook) != 0;
      const layout::Node *Owner = Records.find(rt::load(Record.Owner));
      if (!Owner)
        return;
      uint64_t Open = layout::remainderOf(Taken.Ticks, LastRead);
      Open -= layout::pausedTicksIn(Open, rt::load(Records.header().Pauses),
                                    rt::load(Record.PausedSeen), Taken.Ticks);
      uint64_t Owned = rt::load(Owner->Owned) + Open;
      if (Try == MostTries || (!WasInHook && rt::load(Record.LastRead) == LastRead))
        return add(&Owner->Owned, Owned, /*Overrides=*/true);
    }
  }

  void addOpenMetrics(const layout::Thread &Record) {
    using namespace layout;
    const auto *Meter =
        Lists.findSection<ThreadMetrics>(Record.Sections, MaxMetrics * sizeof(MetricReading));
    const Node *Measured = Meter ? Records.find(rt::load(Meter->Measured)) : nullptr;
    const auto *Path = Measured ? Lists.findSection<PathMetrics>(Measured->Sections) : nullptr;
    for (size_t Column = 0; Path && Column < columnsIn(*Path, Path->Head.Size); ++Column) {
      const uint64_t &Share = sharesOf(*Path)[Column];
      if (Records.offsetOf(&Share + 1) > Records.size())
        return;
      // The thread moves Last on before it adds to the share.
      uint64_t Claimed = rt::load(Share);
      if (uint64_t Open = unclaimedIn(readingsOf(*Meter)[Column]))
        add(&Share, Claimed + Open, /*Overrides=*/true);
    }
  }

  const Image &Records;
  layout::Mark &Taken;
  ListWalk Lists;
};

/// A copy of the profile's last reset. Empty if it has had none.
inline Scratch copyLastReset(const Image &Records) {
  using namespace layout;
  const Header &Profile = Records.header();
  const auto *Record = ListWalk(Records).findSection<LastReset>(Profile.Sections);
  constexpr int MostTries = 1000;
  for (int Try = 0; Record && Try < MostTries; ++Try) {
    uint64_t Current = rt::load(Record->Current);
    const Mark *Found = Records.find(rt::load(Record->Halves[Current % 2]));
    if (!Found)
      break;
    uint64_t Room = Records.bytesFrom(Found);
    Scratch Copy(std::clamp<uint64_t>(sizeOf(*Found), sizeof(Mark), Room));
    if (!Copy.bytes())
      break;
    std::memcpy(Copy.bytes(), Found, Copy.size());
    if (rt::load(Record->Current) == Current)
      return isWhole(*Copy.mark(), Profile.StartUnixNs, Copy.size()) ? std::move(Copy) : Scratch();
  }
  return {};
}

} // namespace tally

#endif
