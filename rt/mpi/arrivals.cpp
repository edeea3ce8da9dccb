// See arrivals.h.

#include "rt/mpi/arrivals.h"

#include "rt/store/sections.h"

#include <ctime>

namespace tally::mpi {

using namespace layout;
using rt::ForMpi;

MpiTimeline *TheTimeline;

namespace {

/// A report holds the arrivals of all ranks at once, so the ranks of a large job keep fewer each.
constexpr size_t ArrivalsInJob = size_t{1} << 21;
constexpr size_t FewestArrivals = 256;
constexpr size_t MostArrivals = 2048;

__extension__ using Wide = unsigned __int128;

struct Kept {
  uint64_t Priority;
  MpiArrival *Record;
  uint32_t *Subject;
};
bool outranks(const Kept &A, const Kept &B) { return A.Priority > B.Priority; }

/// A heap, with the lowest priority on top.
Kept Log[MostArrivals];
size_t LogSize;
size_t LogCapacity;
uint32_t LogLock;

uint64_t pausedTicks() { return rt::load(TheProfile->Pauses) / 2; }

/// The place for an arrival of this priority. It has no record if the arrival is not worth one.
Kept makeRoom(uint64_t Priority) {
  size_t Index = LogSize % MpiArrivalBlock::Capacity;
  if (LogSize < LogCapacity && Index == 0) {
    if (auto *New = allocate<MpiBlockWithSubjects>())
      rt::pushOnList<MpiArrivalBlock>(TheTimeline->NewestBlock, *New);
    else
      LogCapacity = LogSize;
  }
  if (LogSize < LogCapacity) {
    auto &Block = static_cast<MpiBlockWithSubjects &>(*TheTimeline->NewestBlock);
    Log[LogSize] = {Priority, &Block.Arrivals[Index], &Block.Subjects[Index]};
    ++LogSize;
  } else {
    uint64_t Dropped = LogSize != 0 ? std::min(Priority, Log[0].Priority) : Priority;
    rt::store(TheTimeline->ThresholdTicks, std::max(Dropped, TheTimeline->ThresholdTicks));
    if (Dropped == Priority)
      return {};
    std::pop_heap(Log, Log + LogSize, outranks);
  }
  Log[LogSize - 1].Priority = Priority;
  Kept Place = Log[LogSize - 1];
  std::push_heap(Log, Log + LogSize, outranks);
  return Place;
}

void noteWhatWasRunning(MpiArrival &Into) {
  uint64_t Gap = Into.PostedTicks - std::min(Into.PreviousTicks, Into.PostedTicks);
  auto Base = reinterpret_cast<uintptr_t>(TheProfile);
  for (size_t Window = 0; Window < ArrivalWindows; ++Window) {
    const Node *Seen = ForMpi.SeenBetween(Into.PostedTicks - windowStart(Gap, Window),
                                          Into.PostedTicks - windowStart(Gap, Window + 1));
    uint64_t Offset = Seen ? (reinterpret_cast<uintptr_t>(Seen) - Base) / 8 : 0;
    Into.Running[Window] = Offset <= UINT32_MAX ? static_cast<uint32_t>(Offset) : 0;
  }
}

} // namespace

void startArrivals(Header &Profile, int WorldSize, uint64_t InitTicks) {
  auto *New = IsTimed ? allocate<MpiTimeline>() : nullptr;
  if (!New)
    return;
  timespec Now = {};
  clock_gettime(CLOCK_REALTIME, &Now);
  New->InitEndTicks = ForMpi.ReadClock();
  New->InitStartTicks = InitTicks != 0 ? InitTicks : New->InitEndTicks;
  New->AnchorTicks = New->InitEndTicks + pausedTicksAt(Profile.Pauses, New->InitEndTicks);
  New->AnchorUnixNs = static_cast<uint64_t>((Now.tv_sec * 1'000'000'000) + Now.tv_nsec);
  rt::addSection(Profile.Sections, *New);
  TheTimeline = New;
  LogCapacity = std::clamp(ArrivalsInJob / numberOf(WorldSize), FewestArrivals, MostArrivals);
  startChannels(WorldSize);
  ForMpi.FollowThread();
}

[[gnu::noinline]] void keepArrival(const Call &Completing, const Ticket &Held) {
  uint64_t Previous =
      std::min(std::max(Held.PreviousTicks, TheTimeline->InitEndTicks), Completing.WaitingSince);
  if (Completing.EndTicks < Completing.WaitingSince)
    return;
  uint64_t Paused = pausedTicks();
  MpiArrival New = {};
  New.PostedTicks = Held.PostedTicks + Paused;
  New.StartTicks = Completing.WaitingSince + Paused;
  New.EndTicks = Completing.EndTicks + Paused;
  New.PreviousTicks = Previous + Paused;
  New.Channel = Held.Parties;
  New.Number = Held.Number;
  New.Awaited = static_cast<uint16_t>(std::min<uint32_t>(Completing.Awaited, UINT16_MAX));
  New.Role = Held.Role;
  New.Flags = Held.Flags | ArrivalHasSubject;
  noteWhatWasRunning(New);

  Wide Quotient = (Wide{Completing.EndTicks - Previous} << 32) / fractionOf(Held.Lot);
  auto Priority = static_cast<uint64_t>(std::min<Wide>(Quotient, UINT64_MAX));
  Exclusive Guard(LogLock);
  if (Kept Place = makeRoom(Priority); Place.Record) {
    rt::store(Place.Record->Account, nullptr);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    *Place.Record = New;
    *Place.Subject = Held.Subject;
    rt::store(Place.Record->Account, Completing.Account);
  }
}

} // namespace tally::mpi
