// See metrics.h.

#include "rt/metrics/metrics.h"

#include "rt/calls/threads.h"
#include "rt/calls/timers.h"
#include "rt/metrics/choice.h"
#include "rt/metrics/meter.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/messages.h"
#include "rt/store/sections.h"
#include "rt/store/settings.h"

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

MetricSet Chosen;
uint64_t NextWatchTicks;

bool chooseOnce() {
  static bool HasChosen;
  bool CanMeasure = TheSettings.Mode != Timing::Off;
  if (HasChosen)
    closeInheritedGroups();
  else if (CanMeasure)
    chooseMetrics(Chosen);
  else
    warn({"TALLY_METRICS needs timers, and TALLY_TIMING is off; ignoring it"sv},
         {"set TALLY_TIMING to adaptive or exact"sv});
  HasChosen = true;
  return CanMeasure;
}

/// The nearest path that is being measured. The root always is.
Node &measuredFor(Thread &Me, Node &Owner) {
  for (Node *Path = &Owner; Path->Parent; Path = &ownerFor(*Path->Parent))
    if (PathMetrics *Record = metricsOf(Me, *Path); Record && Record->IsDropped == 0)
      return *Path;
  return *Me.Root;
}

template <typename Action> void forEachMeter(Action Act) {
  for (Thread *Live = load(TheHeader->NewestThread); Live; Live = Live->Previous)
    if (Meter *Its = load(Live->HasEnded) == 0 ? Meter::find(*Live) : nullptr)
      Act(*Live, *Its);
}

} // namespace

void startMetrics(Thread &First) {
  TheMetrics = nullptr;
  bool IsWanted =
      TheSettings.MetricCount != 0 || TheSettings.SamplesHeap || TheSettings.SamplesHeadroom;
  if (!IsWanted || !chooseOnce())
    return;
  Observers |= ObserverOfMetrics;
  auto *Set = Chosen.Count != 0 ? allocate<MetricSet>(First, Part::Threads) : nullptr;
  if (!Set)
    return;
  copyBytes(Set, &Chosen, sizeof(Chosen));
  addSection(TheHeader->Sections, *Set);
  TheMetrics = Set;
  Meter::of(First);
}

bool measureHandOver(Thread &Me, Node &NewOwner, uint64_t Now) {
  // No read takes this long unless the thread has lost its core.
  constexpr uint64_t LongestReadNs = 100'000;
  Meter *Mine = TheMetrics ? Meter::of(Me) : nullptr;
  if (!Mine)
    return false;
  PathMetrics *Record = metricsOf(Me, NewOwner);
  auto Calls = static_cast<uint32_t>(NewOwner.TimedCalls);
  if (Record && Record->IsDropped == 0 && Record->Calls != Calls) {
    Record->Calls = Calls;
    Record->IsDropped = !Mine->affords(NewOwner, Now);
  }
  if (Node &Next = measuredFor(Me, NewOwner); &Next != Mine->measured())
    Mine->moveTo(Next);
  return Mine->lastReadTicks() > Now && Mine->lastReadTicks() - Now > ticksIn(LongestReadNs);
}

void pauseMetrics(bool Pauses) {
  if (TheMetrics)
    forEachMeter([&](Thread &Live, Meter &Its) { Its.setPaused(Live, Pauses); });
}

void stopMetrics(Thread &Me) {
  if (Meter *Mine = TheMetrics ? Meter::find(Me) : nullptr)
    Mine->stop();
}

void sweepMetrics(bool IsLast) {
  if (!TheMetrics)
    return;
  forEachMeter([](Thread &Live, Meter &Its) {
    if (load(Live.Word) == &Position)
      Its.moveTo(*Its.measured());
    else
      Its.peek(Live, /*WithEvents=*/true);
  });
  if (IsLast)
    store(TheMetrics->SweptTicks, readClock());
}

void watchMetrics() {
  // Some hundreds of times what a look at one thread takes.
  constexpr uint64_t PauseNs = 10'000'000;
  uint64_t Now = TheMetrics ? readClock() : 0;
  if (Now <= NextWatchTicks)
    return;
  uint64_t Pause = ticksIn(PauseNs);
  uint64_t Looks = 0;
  forEachMeter([&](Thread &Live, Meter &Its) {
    if (Its.lastReadTicks() + Pause > Now)
      return;
    Its.peek(Live, /*WithEvents=*/false);
    ++Looks;
  });
  NextWatchTicks = Now + (Pause * (Looks + 1));
}

} // namespace tally::rt
