// See sightings.h.

#include "rt/ranks/sightings.h"

#include "rt/calls/clock.h"
#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/format/openmp.h"
#include "rt/store/overflow.h"
#include "rt/store/sections.h"

namespace tally::rt {
namespace {

using namespace layout;

struct Sighting {
  uint64_t Ticks;
  const Node *Path;
};

/// A ring, which only the watcher writes. It holds half a minute of a long run.
constexpr uint64_t Capacity = 2048;
Sighting Ring[Capacity];
uint64_t Count;
Thread *Followed;

bool isWaitingForTeam(const Node *Path) {
  return Path && Path->Fn && isOpenMpWait(viewOf(load(Path->Fn->Symbol)));
}

/// A thread that waits for its OpenMP team is as late as the member that is still at work.
const Node *findBusyMember() {
  for (Thread *Other = load(TheHeader->NewestThread); Other; Other = Other->Previous) {
    const Node *Path = load(Other->LastSeen);
    if (findSection<OpenMpThread>(Other->Sections) && Path && Path->Fn && !isWaitingForTeam(Path))
      return Path;
  }
  return nullptr;
}

} // namespace

void followThread() { store(Followed, currentThread()); }

void forgetSightingsInChild() {
  Followed = nullptr;
  Count = 0;
}

void noteSighting() {
  Thread *Rank = load(Followed);
  if (!Rank)
    return;
  const Node *Path = load(Rank->LastSeen);
  if (const Node *Busy = isWaitingForTeam(Path) ? findBusyMember() : nullptr)
    Path = Busy;
  store(Ring[Count % Capacity].Ticks, readClock());
  store(Ring[Count % Capacity].Path, isInOverflow(Path) ? nullptr : Path);
  store(Count, Count + 1);
}

const Node *seenBetween(uint64_t FromTicks, uint64_t ToTicks) {
  uint64_t End = load(Count);
  // The oldest is left out, since the watcher may be replacing it.
  uint64_t Oldest = End >= Capacity ? End - Capacity + 1 : 0;
  auto TicksAt = [](uint64_t Index) { return load(Ring[Index % Capacity].Ticks); };
  if (End == 0 || TicksAt(End - 1) < FromTicks)
    return nullptr;
  uint64_t Middle = FromTicks + ((ToTicks - FromTicks) / 2);
  uint64_t Low = Oldest;
  for (uint64_t High = End - 1; Low < High;) {
    uint64_t Half = Low + ((High - Low) / 2);
    if (TicksAt(Half) < Middle)
      Low = Half + 1;
    else
      High = Half;
  }
  if (TicksAt(Low) > ToTicks && Low > Oldest)
    --Low;
  bool IsWithin = TicksAt(Low) >= FromTicks && TicksAt(Low) <= ToTicks;
  return IsWithin ? load(Ring[Low % Capacity].Path) : nullptr;
}

} // namespace tally::rt
