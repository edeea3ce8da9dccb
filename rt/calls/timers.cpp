// See timers.h.

#include "rt/calls/timers.h"

#include "rt/calls/regions/stack.h"
#include "rt/store/mapping.h"
#include "rt/store/trie.h"

#include <algorithm>

namespace tally::rt {

uint64_t ShortWindowTicks;

namespace {

uint32_t ShortFunctions;

/// A large program would spend much of its first seconds on the windows of thousands of functions.
/// So once many have proved short, one whose calls are shorter still is judged sooner.
bool isPlainlyShort(uint32_t Calls, uint64_t Ticks) {
  constexpr uint32_t ManyFunctions = 128;
  constexpr uint32_t FewestCalls = 32;
  constexpr uint64_t Margin = 4;
  return Calls >= FewestCalls && load(ShortFunctions) >= ManyFunctions &&
         Ticks < ShortWindowTicks / (Margin * WindowCalls) * Calls;
}

/// The fewest ticks that Work takes, which leaves out cold caches and interruptions.
template <typename Callable> uint64_t fewestTicks(Callable Work) {
  uint64_t Fewest = UINT32_MAX;
  for (int Try = 0; Try < 4; ++Try) {
    uint64_t Before = readClock();
    Work();
    Fewest = std::min(Fewest, readClock() - Before);
  }
  return Fewest;
}

} // namespace

void calibrateProbes() {
  constexpr uint64_t Unit = 256;
  constexpr uint64_t Calls = 1024;
  constexpr uint64_t Reads = 16;
  static layout::Slot Slots[2];
  Slots[1].Counter = layout::UntimedBias;
  uint64_t Probes = fewestTicks([] { tallyRehearseProbes(Slots, Calls); });
  uint64_t Clock = fewestTicks([] {
    for (uint64_t Read = 1; Read < Reads; ++Read)
      readClock();
  });
  TheHeader->CallCostQ8 = static_cast<uint32_t>(Probes * Unit / Calls);
  // The rest of a timer's work overlaps with its two reads.
  TheHeader->TimerCostQ8 = static_cast<uint32_t>(2 * Clock * Unit / Reads);
}

void poolDuration(layout::Function &Fn, uint64_t Ticks) {
  if (ShortWindowTicks == 0 || load(Fn.IsHot) != 0)
    return;
  // Threads may overwrite one another's sums, which only delays the verdict.
  uint64_t Sum = load(Fn.WindowTicks) + Ticks;
  uint32_t Calls = load(Fn.WindowCalls) + 1;
  bool IsFull = Calls >= WindowCalls;
  if (IsFull ? Sum < ShortWindowTicks : isPlainlyShort(Calls, Sum)) {
    store(Fn.IsHot, 1);
    store(ShortFunctions, load(ShortFunctions) + 1);
  }
  store(Fn.WindowTicks, IsFull ? 0 : Sum);
  store(Fn.WindowCalls, IsFull ? 0 : Calls);
}

uint64_t handOverWait(layout::Thread &Me, layout::Node &Owner, layout::Node &NewOwner,
                      uint64_t Now) {
  uint64_t Later = readClock();
  if (Later < Now || !tryHandOver(Me, Owner, NewOwner, Now, Later))
    return Now;
  leaveOutPauses(Me, Owner, Later - Now, Later);
  return Later;
}

bool keepTimed(layout::Node &Caller) {
  Caller.Latencies |= layout::NodeStaysTimed;
  if (Caller.Timer == layout::TimerState::Hot) {
    Caller.Timer = layout::TimerState::On;
    arm(*Caller.Parent);
    forEachInTrie(load(Caller.Parent->Callbacks), [](layout::Edge &Entry) {
      if (Entry.Via.Counter > 0)
        addLocally(Entry.Via.Counter, -layout::UntimedBias);
    });
  }
  // A fiber switch has stopped the timer of a call whose return will still be noticed.
  return Caller.OuterStart != 0 || Caller.InnerStart != 0 ||
         Caller.OpenedBy == layout::Opener::Resumed;
}

void endCallsBelow(layout::Node &Deepest, layout::Node &Caller, uint64_t Now) {
  // A parent's Id is lower than its children's, so this climbs both paths to where they meet.
  layout::Node *Kept = &Caller;
  for (layout::Node *Left = &Deepest; Left->Head != Kept->Head;) {
    if (Kept->Id > Left->Id) {
      if (isTimed(*Kept) && Kept->OpenedBy == layout::Opener::OwnCall)
        Kept->OpenedBy = layout::Opener::Resumed;
      Kept = Kept->Parent;
      continue;
    }
    if (!Left->Parent)
      return;
    endCall(*Left, Left->InnerStart, Now);
    endCall(*Left, Left->OuterStart, Now);
    Left = Left->Parent;
  }
}

} // namespace tally::rt
