// See meter.h.

#include "rt/metrics/meter.h"

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/metrics/choice.h"
#include "rt/metrics/counters.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/sections.h"

#include <algorithm>

namespace tally::rt {

using namespace layout;

MetricSet *TheMetrics;

namespace {

constexpr uint64_t BudgetOneIn = 50;
constexpr uint64_t FreeBudgetNs = 10'000'000;

/// A program that closes all descriptors over and over would keep a thread opening them.
constexpr uint32_t MaxOpenings = 16;

const MetricKind &kindAt(uint32_t Column) { return MetricKinds[TheMetrics->Kinds[Column]]; }

uint32_t sourcesInUse() {
  uint32_t Sources = 0;
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column)
    Sources |= bitOf(kindAt(Column).Source);
  return Sources;
}

uint32_t eventColumns() {
  uint32_t Columns = 0;
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column)
    Columns |= isPerfEvent(kindAt(Column)) ? 1U << Column : 0;
  return Columns;
}

void spread(const ThreadCounters &Counters, uint64_t *Columns) {
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column) {
    const MetricKind &Kind = kindAt(Column);
    Columns[Column] = isPerfEvent(Kind) ? 0 : Counters.Values[static_cast<size_t>(Kind.Source)];
  }
}

} // namespace

Meter *Meter::find(const Thread &Any) { return findSection<Meter>(Any.Sections); }

Meter *Meter::of(Thread &Me) {
  Meter *Mine = find(Me);
  if (Mine && Mine->Member == Me.Members)
    return Mine;
  SignalsBlocked Blocked;
  if (Mine = find(Me); !Mine) {
    Mine = metricsOf(Me, *Me.Root) ? allocate<Meter>(Me, Part::Threads) : nullptr;
    if (!Mine)
      return nullptr;
    Mine->StartTicks = readClock();
    Mine->CheapestRead = UINT32_MAX;
    Mine->Record.Measured = Me.Root;
    addSection(Me.Sections, Mine->Record, sizeof(Meter));
  }
  if (Mine->Member != Me.Members)
    Mine->start(Me);
  return Mine;
}

void Meter::start(const Thread &Me) {
  static_assert(offsetof(Meter, Readings) == sizeof(ThreadMetrics));
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column)
    Readings[Column].Seen = Readings[Column].Last = Hidden[Column] = 0;
  OpeningsLeft = eventColumns() != 0 ? MaxOpenings : 0;
  openEvents();
  Values Now;
  readOwn(Now);
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column)
    Readings[Column].Last = PausedAt[Column] = Now[Column];
  IsPaused = load(TheHeader->Pauses) % 2 != 0;
  Record.Measured = Me.Root;
  store(Member, Me.Members);
}

void Meter::openEvents() {
  SignalsBlocked Blocked;
  Events.close();
  if (OpeningsLeft == 0)
    return;
  --OpeningsLeft;
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column) {
    if (!isPerfEvent(kindAt(Column)))
      continue;
    EventBases[Column] =
        Hidden[Column] + std::max(Readings[Column].Last, load(Readings[Column].Seen));
    if (long Error = Events.add(kindAt(Column), (TheMetrics->UserOnly >> Column & 1) != 0)) {
      Record.Gaps |= eventColumns();
      warnOfLostEvents(Error);
      return Events.close();
    }
  }
  Events.start();
}

bool Meter::addEvents(Values &Into) {
  PerfGroup::Reading Group;
  if (!Events.read(Group))
    return false;
  if (Group.RunningNs < Group.EnabledNs)
    store(Record.Gaps, eventColumns());
  const uint64_t *Next = Group.Values;
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column)
    if (isPerfEvent(kindAt(Column)))
      Into[Column] = EventBases[Column] + *Next++;
  return true;
}

void Meter::readOwn(Values &Into) {
  ThreadCounters Counters;
  readOwnCounters(sourcesInUse(), Counters);
  spread(Counters, Into);
  if (!Events.isEmpty() && !addEvents(Into)) {
    store(Record.Gaps, eventColumns());
    openEvents();
  }
}

void Meter::readOther(const Thread &Owner, bool WithEvents, Values &Into) {
  ThreadCounters Counters;
  readCountersOf(load(Owner.Tid), sourcesInUse(), Counters);
  spread(Counters, Into);
  if (WithEvents)
    addEvents(Into);
}

void Meter::hidePauses(Values &Counts) const {
  bool IsFrozen = load(IsPaused);
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column) {
    uint64_t Count = IsFrozen ? std::min(Counts[Column], PausedAt[Column]) : Counts[Column];
    Counts[Column] = Count - std::min(Count, load(Hidden[Column]));
  }
}

void Meter::setPaused(const Thread &Owner, bool Pauses) {
  if (load(IsPaused) == Pauses)
    return;
  Values Now;
  if (load(Owner.Word) == &Position)
    readOwn(Now);
  else
    readOther(Owner, /*WithEvents=*/true, Now);
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column) {
    if (Pauses)
      PausedAt[Column] = Now[Column];
    else if (Now[Column] > PausedAt[Column])
      store(Hidden[Column], Hidden[Column] + Now[Column] - PausedAt[Column]);
  }
  store(IsPaused, Pauses);
}

void Meter::noteCost(uint64_t Began) {
  LastReadTicks = std::max(readClock(), Began + 1);
  CheapestRead = std::min(CheapestRead, LastReadTicks - Began);
  addLocally(Record.ReadTicks, std::min(LastReadTicks - Began, MostCostSpread * CheapestRead));
  addLocally(Record.Reads, uint64_t{1});
}

void Meter::moveTo(Node &Next) {
  uint64_t Began = readClock();
  Values Now;
  readOwn(Now);
  hidePauses(Now);
  uint64_t *Shares = sharesOf(*findSection<PathMetrics>(load(Record.Measured)->Sections));
  for (uint32_t Column = 0; Column < TheMetrics->Count; ++Column) {
    uint64_t Before = load(Readings[Column].Last);
    if (Now[Column] > Before && replaceLocally(Readings[Column].Last, Before, Now[Column]))
      addLocally(Shares[Column], Now[Column] - Before);
  }
  store(Record.Measured, &Next);
  noteCost(Began);
}

void Meter::stop() {
  SignalsBlocked Blocked;
  moveTo(*Record.Measured);
  Events.close();
}

void Meter::peek(const Thread &Owner, bool WithEvents) {
  uint32_t Counted = load(Owner.Members);
  if (load(Member) != Counted)
    return;
  Values Now;
  readOther(Owner, WithEvents, Now);
  hidePauses(Now);
  for (uint32_t Column = 0; Column < TheMetrics->Count && load(Owner.Members) == Counted; ++Column)
    store(Readings[Column].Seen, std::max(Now[Column], load(Readings[Column].Seen)));
}

bool Meter::affords(const Node &Callee, uint64_t Now) {
  uint64_t Calls = Callee.TimedCalls;
  if (TheHeader->Mode != Timing::Adaptive || Calls <= 1 || Record.Reads == 0)
    return true;
  uint64_t Cost = 2 * Record.ReadTicks / Record.Reads;
  uint64_t Budget = budgetBetween(StartTicks, Now);
  // The last quarter is kept for long calls. Of the rest, a path may take only as much as it
  // leaves, so the busiest give way first.
  bool IsLong = std::max(Callee.Shortest, Callee.Longest / Calls) / (2 * BudgetOneIn) >= Cost;
  if (IsLong ? BudgetUsed + Cost > Budget : BudgetUsed + (Calls * Cost) > Budget / 4 * 3)
    return false;
  BudgetUsed += Cost;
  return true;
}

uint64_t budgetBetween(uint64_t Start, uint64_t Now) {
  return ticksIn(FreeBudgetNs) + ((Now - std::min(Now, Start)) / BudgetOneIn);
}

PathMetrics *metricsOf(Thread &Me, Node &Path) {
  if (auto *Found = findSection<PathMetrics>(Path.Sections))
    return Found;
  uint64_t ShareBytes = TheMetrics->Count * sizeof(uint64_t);
  auto *New = allocate<PathMetrics>(Me, Part::Nodes, ShareBytes);
  if (New)
    addSection(Path.Sections, *New, sizeof(PathMetrics) + ShareBytes);
  return New;
}

} // namespace tally::rt
