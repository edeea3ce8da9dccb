// See followed.h.

#include "rt/latency/followed.h"

#include "rt/store/arena.h"
#include "rt/store/sections.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;

/// Where watched functions nest deeper, the path of an outer one's slow call ends early.
constexpr uint64_t MostShares = 4;

/// In a recursion, only the outermost call has a timer that covers all of it.
bool hasOwnTimer(const Node &Path) { return isTimed(Path) && Path.Head == &Path; }

struct Portion {
  FollowedPath *Of = nullptr;
  uint64_t Ticks = 0;
  bool IsEstimated = false;
};

Portion portionOf(FollowedPath &Followed, const Node *Watched, uint64_t Start) {
  for (const Share &Known : Followed)
    if (Known.Watched == Watched)
      return {&Followed, std::max(Known.Timed.of(Start), Known.Seen.of(Start)),
              !hasOwnTimer(*Followed.Path)};
  return {};
}

} // namespace

void findCulprit(FollowedPath &Watched, uint64_t Start, SlowCall &Call) {
  constexpr uint64_t LeastPartOfCall = 4;
  for (Portion Here = {&Watched, Call.Ticks}; Here.Of;) {
    Call.Culprit = Here.Of->Path;
    Call.CulpritTicks = Here.Ticks;
    Call.IsEstimated = Here.IsEstimated;
    Portion Largest;
    uint64_t OwnTicks = Here.Ticks;
    for (FollowedPath *Child = load(Here.Of->NewestChild); Child; Child = Child->Previous) {
      Portion Next = portionOf(*Child, Watched.Path, Start);
      Next.Ticks = std::min(Next.Ticks, Here.Ticks);
      OwnTicks -= std::min(OwnTicks, Next.Ticks);
      Largest = Next.Ticks > Largest.Ticks ? Next : Largest;
    }
    bool TookMuch = Largest.Ticks >= OwnTicks && Largest.Ticks >= Call.Ticks / LeastPartOfCall;
    Here = TookMuch ? Largest : Portion();
  }
}

void addTimedCall(FollowedPath &Followed, uint64_t Ticks) {
  FollowedPath *Here = &Followed;
  do {
    for (Share &Known : *Here)
      Known.Timed.add(Known.Watched->OuterStart, Ticks);
    Here = Here->Parent;
  } while (Here && !hasOwnTimer(*Here->Path));
}

void addSighting(const Node &Here, uint64_t Ticks, uint64_t Now) {
  for (auto *Above = findSection<FollowedPath>(Here.Sections); Above; Above = Above->Parent) {
    if (hasOwnTimer(*Above->Path))
      continue;
    for (Share &Known : *Above)
      if (uint64_t Start = load(Known.Watched->OuterStart); Start != 0 && Start < Now)
        Known.Seen.add(Start, std::min(Ticks, Now - Start));
  }
}

bool follow(Thread &Me, Node &Path, Latency *Own) {
  auto *Parent = findSection<FollowedPath>(Path.Parent->Sections);
  uint64_t Count = Parent ? std::min(Parent->ShareCount + (Parent->Own ? 1 : 0), MostShares) : 0;
  auto *New = allocate<FollowedPath>(Me, Part::Extras, Count * sizeof(Share));
  if (!New)
    return false;
  New->Own = Own;
  New->ShareCount = Count;
  New->Path = &Path;
  New->Parent = Parent;
  if (Parent) {
    uint64_t Own = Parent->Own ? 1 : 0;
    for (uint64_t I = 0; I < Count; ++I)
      New->begin()[I].Watched = I < Own ? Parent->Path : Parent->begin()[I - Own].Watched;
    pushOnList(Parent->NewestChild, *New);
  }
  addSection(Path.Sections, *New, sizeof(*New) + (Count * sizeof(Share)));
  return true;
}

} // namespace tally::rt
