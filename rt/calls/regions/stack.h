// A thread's open regions. They are in private memory, since a forked child needs them as they were
// at the fork, and its parent goes on changing the file.

#ifndef TALLY_RT_CALLS_REGIONS_STACK_H
#define TALLY_RT_CALLS_REGIONS_STACK_H

#include "rt/calls/regions/regions.h"
#include "rt/calls/timers.h"
#include "rt/format/regions.h"
#include "rt/store/mapping.h"

namespace tally {

struct OpenRegion {
  /// Set last and cleared first: a signal handler looks no further down than a null one.
  layout::Node *Path;
  layout::Node *Outside; // where its end leads; it has the same sites
  layout::Slot *Via;     // on which it was counted; null if that was before a fork
  uint64_t NameHash;
  uint64_t Key;   // of its name and groups
  uint64_t Token; // of a scope, else 0
  uint64_t Start; // while it is being carried to another frame
};

constexpr size_t MaxRegionDepth = 4096;
constexpr size_t MaxDiversions = 128;

struct layout::RegionStack {
  struct Diversion {
    Node *Frame;
    Node *Proxy;
  };

  OpenRegion *Top;
  uint64_t LastToken;
  uint32_t DiversionCount;
  uint32_t IsChanging;
  Diversion Diversions[MaxDiversions];
  OpenRegion Entries[1 + MaxRegionDepth]; // the first is never used
};

namespace rt {

inline bool hasTimers() { return TheHeader->Mode != layout::Timing::Off; }

/// Keeps a signal handler from using a stack that is half changed.
class Changing {
public:
  Changing() : Before(OwnRegions->IsChanging) {
    OwnRegions->IsChanging = 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  }
  ~Changing() { store(OwnRegions->IsChanging, Before); }
  Changing(const Changing &) = delete;
  Changing &operator=(const Changing &) = delete;

private:
  uint32_t Before;
};

/// Sets OwnRegions, unless memory has run out.
bool openStack(layout::Thread &Me);

inline void pop(layout::RegionStack &Stack) {
  OpenRegion *Top = Stack.Top;
  Top->Path = nullptr;
  store(Stack.Top, Top - 1);
}

/// The slot that leads from Outside into the region that Like describes, or null. Key stands for
/// Like.
layout::Slot *slotInto(layout::Thread &Me, layout::Node &Outside, uint64_t Key,
                       const layout::Function &Like);

void noteFault(layout::Thread &Me, const layout::Text *Name, uint64_t layout::RegionFaults::*Kind);

/// Whether the region has outlasted its function here before, so that the next return is seen.
inline bool returnIsWatched(const layout::Node &Region) {
  const layout::Function *Host = Region.Fn->Host;
  return Region.OpenedBy == layout::Opener::MovedRegion && Host && Host->Does != layout::Role::None;
}

/// Sends the next call from each of Path's sites to a hook.
void arm(layout::Node &Path);
/// Makes the frame that holds Frame belong in Proxy, which has the same sites or is Frame.
void divert(layout::Node &Frame, layout::Node &Proxy);

/// Ends the innermost region, from wherever Frame is. Returns the node for that frame to hold.
layout::Node &endInnermost(layout::Thread &Me, layout::Node &Frame);

} // namespace rt
} // namespace tally

#endif
