// Finds the fields of a profile that change as it runs, and that an interval must undo.
//
// Each record sorts its own fields in sortFields(), which stands right below them:
//
// - counters only rise, unless they are doubles, and an interval has their difference;
// - levels come and go, and an interval has what they were at its end;
// - others are left alone.
//
// A record with a field that it has not sorted does not compile.

#ifndef TALLY_RT_FORMAT_COUNTERS_H
#define TALLY_RT_FORMAT_COUNTERS_H

#include "rt/format/heap.h"
#include "rt/format/io.h"
#include "rt/format/latency.h"
#include "rt/format/light_walk.h"
#include "rt/format/list_walk.h"
#include "rt/format/locks.h"
#include "rt/format/metrics.h"
#include "rt/format/mpi.h"
#include "rt/format/openmp.h"
#include "rt/format/regions.h"
#include "rt/format/samples.h"

#include <type_traits>

namespace tally {

/// A visitor hides those of these that it needs. Each gets a field or record in the image.
struct CounterVisitor {
  template <typename Field> void count(const Field & /*Counter*/) {}
  /// For a slot's counter, which counts down.
  void calls(const int64_t & /*Counter*/) {}
  void sum(const double & /*Counter*/) {}
  template <typename Field> void level(const Field & /*State*/) {}

  // These come after the record's own fields.
  void thread(const layout::Thread & /*Record*/) {}
  void node(const layout::Node & /*Path*/) {}
  void value(const layout::ValueSums & /*Sums*/) {}
  void slowCall(const layout::SlowCall & /*Call*/) {}
  void latency(const layout::Latency & /*Record*/) {}
  void locks(const layout::ThreadLocks & /*Set*/) {}
};

/// Adds up the sizes of the fields that a record sorts.
struct SortedBytes {
  template <typename Record> static constexpr size_t of() {
    SortedBytes Sorted;
    Record{}.sortFields(Sorted);
    return Sorted.Sum;
  }
  // NOLINTNEXTLINE(bugprone-sizeof-expression): they may be pointers.
  template <typename... Field> constexpr void others(const Field &...) {
    Sum += (sizeof(Field) + ...);
  }
  template <typename... Field> constexpr void counters(const Field &...Each) { others(Each...); }
  template <typename... Field> constexpr void levels(const Field &...Each) { others(Each...); }
  size_t Sum = 0;
};

/// A link is visited before it is followed, so a visitor that sets it decides which records there
/// are.
template <typename Visitor> class CounterWalk {
public:
  CounterWalk(const Image &Records, Visitor &Visit)
      : Records(Records), Visit(Visit), Lists(Records) {}

  void run() {
    const layout::Header &Header = Records.header();
    sections(Header.Sections);
    Light = Lists.findSection<layout::LightCode>(Header.Sections);
    list(Header.NewestThread, [&](const layout::Thread &Record) { thread(Record); });
  }

  // What sortFields() calls.
  template <typename... Field> void counters(const Field &...Each) { (counter(Each), ...); }
  template <typename... Field> void levels(const Field &...Each) { (Visit.level(Each), ...); }
  template <typename... Field> void others(const Field &...) {}

private:
  /// An array or a struct of counters is made of uint64_t alone.
  template <typename Field> void counter(const Field &One) {
    if constexpr (std::is_floating_point_v<Field>)
      Visit.sum(One);
    else if constexpr (std::is_integral_v<Field>)
      Visit.count(One);
    else
      words(&One, sizeof(Field));
  }

  void words(const void *First, size_t Bytes) {
    for (size_t I = 0; I < Bytes / sizeof(uint64_t); ++I)
      Visit.count(static_cast<const uint64_t *>(First)[I]);
  }

  template <typename Record> void fields(const Record &Found) {
    static_assert(SortedBytes::of<Record>() == sizeof(Record), "sortFields() lacks a field");
    Found.sortFields(*this);
  }

  template <typename Record> void fieldsAt(const Record *Address) {
    if (const Record *Found = Records.find(Address); Found && Lists.spend(sizeof(Record)))
      fields(*Found);
  }

  template <typename Record, typename Action> void list(Record *const &Newest, Action Act) {
    Visit.level(Newest);
    Lists.forEach(Newest, Act);
  }

  void thread(const layout::Thread &Record) {
    fields(Record);
    Visit.thread(Record);
    sections(Record.Sections);
    Lists.forEach(Record.NewestNode, [&](const layout::Node &Path) { node(Path); });
    Lists.forEach(Record.NewestEdge,
                  [&](const layout::Edge &Edge) { Visit.calls(Edge.Via.Counter); });
    if (Light)
      LightWalk(Records, Lists).forEachCounter(*Light, Record, [&](const LightCounter &Found) {
        Visit.count(*Found.Calls);
      });
  }

  void node(const layout::Node &Path) {
    fields(Path);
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
        Bytes > Records.bytesFrom(&Path + 1) || !Lists.spend(Bytes))
      return;
    for (uint64_t Site = 0; Site < Count; ++Site)
      if (!layout::hasTargets(layout::kindOf(layout::sitesOf(*Fn)[Site].Flags)))
        Visit.calls(layout::slotsOf(Path)[Site + 1].Counter);
  }

  void sections(const layout::Section *List) {
    Lists.forEachSection(List, [&](const layout::Section &Found, uint32_t Size) {
      using namespace layout;
      sectionOf<HeapAccount, HeapTotals, ValueSet, FaultSet, PathMetrics, ThreadMetrics, MpiRank,
                Sampling, ThreadTimes, StackShares, OpenMpThread>(Found, Size);
      sectionOf<ThreadLocks, ThreadIo, ThreadLatencies>(Found, Size);
      return true;
    });
  }

  template <typename Record, typename... Rest>
  void sectionOf(const layout::Section &Found, uint32_t Size) {
    if (Found.Kind == Record::Is && Size >= sizeof(Record) && Lists.spend(Size - sizeof(Found)))
      section(reinterpret_cast<const Record &>(Found), Size);
    else if constexpr (sizeof...(Rest) != 0)
      sectionOf<Rest...>(Found, Size);
  }

  /// For a section that neither leads to other records nor is followed by counters.
  template <typename Record> void section(const Record &Found, uint32_t /*Size*/) { fields(Found); }

  void section(const layout::HeapAccount &Account, uint32_t Size) {
    fields(Account);
    if (Size >= layout::AccountWithLineBytes)
      fields(layout::lineOf(Account));
  }

  void section(const layout::HeapTotals &Totals, uint32_t /*Size*/) { fieldsAt(Totals.Unprobed); }

  /// For an account that is in no list of sections.
  void fieldsAt(const layout::HeapAccount *Address) {
    const layout::HeapAccount *Found = Records.find(Address);
    if (Found && Lists.spend(sizeof(*Found)))
      section(*Found, Found->Head.Size <= Records.bytesFrom(Found) ? Found->Head.Size : 0);
  }

  void section(const layout::ValueSet &Set, uint32_t /*Size*/) {
    list(Set.Newest, [&](const layout::ValueSums &Sums) {
      fields(Sums);
      Visit.value(Sums);
    });
  }

  void section(const layout::FaultSet &Set, uint32_t /*Size*/) {
    list(Set.Newest, [&](const layout::RegionFaults &Faults) { fields(Faults); });
  }

  void section(const layout::ThreadLocks &Set, uint32_t /*Size*/) {
    list(Set.Newest, [&](const layout::LockAccount &Account) { fields(Account); });
    Visit.locks(Set);
  }

  void section(const layout::ThreadIo &Set, uint32_t /*Size*/) {
    list(Set.Newest, [&](const layout::IoAccount &Account) { fields(Account); });
  }

  void section(const layout::ThreadLatencies &Set, uint32_t /*Size*/) {
    auto SlowCalls = [&](const auto &Calls) {
      for (const layout::SlowCall &Call : Calls) {
        fields(Call);
        Visit.slowCall(Call);
      }
    };
    list(Set.Newest, [&](const layout::Latency &Record) {
      fields(Record);
      for (const layout::Octave *Address : Record.Octaves)
        fieldsAt(Address);
      SlowCalls(Record.Slowest);
      SlowCalls(Record.Unbeaten);
      Visit.latency(Record);
    });
  }

  void section(const layout::PathMetrics &Record, uint32_t Size) {
    fields(Record);
    words(sharesOf(Record), columnsIn(Record, Size) * sizeof(uint64_t));
  }

  void section(const layout::ThreadTimes &Times, uint32_t /*Size*/) {
    fields(Times);
    list(Times.NewestSample, [&](const layout::Sample &Place) {
      fields(Place);
      fieldsAt(Place.Heap);
    });
  }

  void section(const layout::StackShares &Shares, uint32_t /*Size*/) {
    fields(Shares);
    list(Shares.Newest, [&](const layout::StackShare &One) { fields(One); });
  }

  void section(const layout::MpiRank &Rank, uint32_t /*Size*/) {
    list(Rank.NewestThread, [&](const layout::MpiThread &Record) {
      list(Record.NewestPeer, [&](const layout::MpiPeer &Peer) { fields(Peer); });
      list(Record.NewestAccount, [&](const layout::MpiAccount &Account) {
        fields(Account);
        fieldsAt(Account.Sizes);
      });
    });
  }

  void section(const layout::OpenMpThread &Own, uint32_t /*Size*/) {
    list(Own.NewestRegion, [&](const layout::OpenMpRegion &Region) { fields(Region); });
    list(Own.NewestShare, [&](const layout::OpenMpShare &Share) { fields(Share); });
  }

  const Image &Records;
  Visitor &Visit;
  ListWalk Lists;
  const layout::LightCode *Light = nullptr;
};

} // namespace tally

#endif
