// The nodes that TALLY_LATENCY follows: the watched ones, which have histograms, and all below
// them.
//
// Each knows how much of the present call of its watched ancestors it has taken. Timers tell that
// where a node has them, and else the watcher does. So when a watched call turns out slow, the path
// that took the time can be read off, and nothing needs resetting when a call begins.

#ifndef TALLY_RT_LATENCY_FOLLOWED_H
#define TALLY_RT_LATENCY_FOLLOWED_H

#include "rt/format/latency.h"

namespace tally::rt {

/// Time within one call of a watched node.
struct TimeInCall {
  uint64_t CallStart; // a sum that has another start is of an earlier call
  uint64_t Ticks;

  uint64_t of(uint64_t Start) const { return CallStart == Start ? Ticks : 0; }
  void add(uint64_t Start, uint64_t More) {
    Ticks = of(Start) + More;
    CallStart = Start;
  }
};

struct Share {
  const layout::Node *Watched;
  TimeInCall Timed; // by its timer, or by those of the nodes below it
  TimeInCall Seen;  // by the watcher
};

/// Among a node's sections, and of no use to a reader. Shares follow it, for the nearest watched
/// ancestors.
struct FollowedPath {
  static constexpr layout::SectionKind Is = layout::SectionKind::FollowedPath;
  layout::Section Head;
  layout::Latency *Own; // null unless the node is watched
  uint64_t ShareCount;
  layout::Node *Path;
  FollowedPath *Parent;
  FollowedPath *NewestChild;
  FollowedPath *Previous;

  Share *begin() { return reinterpret_cast<Share *>(this + 1); }
  Share *end() { return begin() + ShareCount; }
};

/// Fills in the culprit of a call that began at Start.
void findCulprit(FollowedPath &Watched, uint64_t Start, layout::SlowCall &Call);
/// Adds a timed call to the shares of its node, and of the untimed nodes above it.
void addTimedCall(FollowedPath &Followed, uint64_t Ticks);
/// Adds Ticks before Now, in which the watcher takes the thread to have been in Here.
void addSighting(const layout::Node &Here, uint64_t Ticks, uint64_t Now);
/// Own is null unless the node is to be watched. False if there is no room.
bool follow(layout::Thread &Me, layout::Node &Path, layout::Latency *Own);

} // namespace tally::rt

#endif
