// The one list of the fields of a profile that change as it runs, and that an interval must undo.

#ifndef TALLY_RT_FORMAT_COUNTERS_H
#define TALLY_RT_FORMAT_COUNTERS_H

#include "rt/format/heap.h"
#include "rt/format/metrics.h"
#include "rt/format/mpi.h"
#include "rt/format/regions.h"
#include "rt/format/section_walk.h"

#include <algorithm>

namespace tally {

inline uint64_t offsetIn(const Image &Records, const void *Field) {
  return static_cast<const char *>(Field) - reinterpret_cast<const char *>(&Records.header());
}

/// A visitor hides those of these that it needs. Each gets a field or record in the image.
struct CounterVisitor {
  /// It only rises, and an interval has the difference.
  template <typename Field> void count(const Field & /*Counter*/) {}
  /// The same for a slot's counter.
  void calls(const int64_t & /*Counter*/) {}
  /// The same for a sum that may also fall.
  void sum(const double & /*Counter*/) {}
  /// An interval has what it was at the end.
  template <typename Field> void level(const Field & /*State*/) {}
  // These come after the record's own fields.
  void thread(const layout::Thread & /*Record*/) {}
  void node(const layout::Node & /*Path*/) {}
  void value(const layout::ValueSums & /*Sums*/) {}
};

/// A link is visited before it is followed, so a visitor that sets it decides which records there
/// are. Whatever the bytes are, the time stays in proportion to their size.
template <typename Visitor> class CounterWalk {
public:
  CounterWalk(const Image &Records, Visitor &Visit)
      : Records(Records), Visit(Visit), Sections(Records), BytesLeft(Records.size()) {}

  void run() {
    const layout::Header &Header = Records.header();
    sections(Header.Sections);
    list(Header.NewestThread, [&](const layout::Thread &Record) { thread(Record); });
  }

private:
  bool spend(uint64_t Bytes) {
    bool IsThere = Bytes <= BytesLeft;
    BytesLeft -= IsThere ? Bytes : BytesLeft;
    return IsThere;
  }

  template <typename Record> const Record *find(const Record *Address) {
    const Record *Found = Records.find(Address);
    return Found && spend(sizeof(Record)) ? Found : nullptr;
  }

  template <typename Record, typename Action> void list(Record *const &Newest, Action Act) {
    Visit.level(Newest);
    for (const Record *Found = find(Newest); Found; Found = find(Found->Previous))
      Act(*Found);
  }

  void thread(const layout::Thread &Record) {
    Visit.level(Record.HasEnded);
    Visit.level(Record.Members);
    Visit.level(Record.Tid);
    Visit.level(Record.LastSeen);
    Visit.thread(Record);
    sections(Record.Sections);
    list(Record.NewestNode, [&](const layout::Node &Path) { node(Path); });
    list(Record.NewestEdge, [&](const layout::Edge &Edge) { Visit.calls(Edge.Way.Counter); });
  }

  void node(const layout::Node &Path) {
    for (const uint64_t *Field : {&Path.Owned, &Path.Lent, &Path.Received, &Path.TimedCalls})
      Visit.count(*Field);
    Visit.count(Path.Sightings);
    for (const uint64_t *Field : {&Path.Shortest, &Path.Longest, &Path.OuterStart})
      Visit.level(*Field);
    Visit.level(Path.IsHot);
    Visit.node(Path);
    slots(Path);
    sections(Path.Sections);
  }

  void slots(const layout::Node &Path) {
    const layout::Function *Address = Path.Fn;
    const layout::Function *Fn = Records.find(Address);
    uint64_t Count = Fn ? Fn->SiteCount : 0;
    uint64_t Bytes = Count * sizeof(layout::Slot);
    if (!Records.find(Address, Count * sizeof(layout::Site)) ||
        Bytes > Records.size() - offsetIn(Records, &Path + 1) || !spend(Bytes))
      return;
    for (uint64_t Site = 0; Site < Count; ++Site)
      if (!layout::hasTargets(layout::kindOf(layout::sitesOf(*Fn)[Site].Flags)))
        Visit.calls(layout::slotsOf(Path)[Site + 1].Counter);
  }

  void sections(const layout::Section *List) {
    using namespace layout;
    uint32_t Size = 0;
    while (const Section *Found = Sections.next(List, Size)) {
      auto Is = [&](uint32_t Kind, auto *&Record) {
        Record = reinterpret_cast<std::remove_reference_t<decltype(Record)>>(Found);
        return Found->Kind == Kind && Size >= sizeof(*Record) && spend(Size);
      };
      if (const HeapAccount *Account = nullptr; Is(HeapAccountKind, Account))
        heap(Account);
      else if (const HeapTotals *Totals = nullptr; Is(HeapTotalsKind, Totals))
        heap(find(Totals->Unprobed));
      else if (const ValueSet *Values = nullptr; Is(ValueSetKind, Values))
        list(Values->Newest, [&](const ValueSums &Sums) { value(Sums); });
      else if (const FaultSet *Set = nullptr; Is(FaultSetKind, Set))
        list(Set->Newest, [&](const RegionFaults &Faults) {
          Visit.count(Faults.MissingEnds);
          Visit.count(Faults.StrayEnds);
        });
      else if (const PathMetrics *Shares = nullptr; Is(PathMetricsKind, Shares))
        shares(*Shares, Size);
      else if (const ThreadMetrics *Meter = nullptr; Is(ThreadMetricsKind, Meter))
        meter(*Meter);
      else if (const MpiRank *Rank = nullptr; Is(MpiRankKind, Rank))
        list(Rank->NewestThread, [&](const MpiThread &Record) { messages(Record); });
    }
  }

  void heap(const layout::HeapAccount *Account) {
    if (!Account)
      return;
    Visit.count(Account->Bytes);
    Visit.count(Account->Failures);
    for (const layout::HeapSum *Freed : {&Account->FreedByOwner, &Account->FreedByOthers}) {
      Visit.count(Freed->Blocks);
      Visit.count(Freed->Bytes);
    }
    for (const uint64_t &Blocks : Account->Sizes)
      Visit.count(Blocks);
  }

  void messages(const layout::MpiThread &Record) {
    using namespace layout;
    auto CountTraffic = [&](const auto &Holder) {
      for (const MpiTraffic &OneWay : Holder.Traffic) {
        Visit.count(OneWay.Messages);
        Visit.count(OneWay.Bytes);
      }
    };
    list(Record.NewestPeer, CountTraffic);
    list(Record.NewestAccount, [&](const MpiAccount &Account) {
      for (const uint64_t *Field : {&Account.Calls, &Account.Ticks, &Account.Failed,
                                    &Account.Cancelled, &Account.Abandoned})
        Visit.count(*Field);
      CountTraffic(Account);
      if (const MpiSizes *Sizes = find(Account.Sizes))
        for (const auto &OneWay : Sizes->Messages)
          for (const uint64_t &Messages : OneWay)
            Visit.count(Messages);
    });
  }

  void value(const layout::ValueSums &Sums) {
    Visit.count(Sums.Count);
    Visit.count(Sums.NotFinite);
    Visit.sum(Sums.Sum);
    Visit.sum(Sums.SumOfSquares);
    Visit.level(Sums.Least);
    Visit.level(Sums.Most);
    Visit.level(Sums.RecentLeast);
    Visit.level(Sums.RecentMost);
    Visit.level(Sums.RecentStart);
    Visit.value(Sums);
  }

  void shares(const layout::PathMetrics &Record, uint32_t Size) {
    Visit.level(Record.IsDropped);
    for (size_t Column = 0; Column < layout::columnsIn(Record, Size); ++Column)
      Visit.count(layout::sharesOf(Record)[Column]);
  }

  void meter(const layout::ThreadMetrics &Record) {
    Visit.level(Record.Measured);
    Visit.count(Record.Reads);
    Visit.count(Record.ReadTicks);
  }

  const Image &Records;
  Visitor &Visit;
  SectionWalk Sections;
  uint64_t BytesLeft; // records do not overlap, so this ends any list that loops
};

} // namespace tally

#endif
