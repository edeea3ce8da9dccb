// What a forked child does with its parent's places. It gives all of them up, but a call that is
// open goes on counting where it did, and so needs a record.

#ifndef TALLY_RT_LIGHT_OPEN_CALLS_H
#define TALLY_RT_LIGHT_OPEN_CALLS_H

#include "rt/format/light.h"
#include "rt/store/mapping.h"

namespace tally::rt {

/// These two look for signs of stacks that a child could not search, such as fibers'.
void noteStack();
void noteCalleeOfLightSite(std::string_view Symbol);
bool hasOtherStacks();

/// Its addresses are those of the parent.
struct ParentPlaces {
  const layout::LightFunction *Root;     // of the trie
  const layout::LightCounters *Counters; // of the thread that has forked
  bool UsesSpareRoom;
};

/// Records an open call, or returns false. Fn is null for one that counts in spare room.
using FrameAdder = bool (*)(layout::Thread &Me, layout::Function *Fn, char *Place);
void keepOpenLightCalls(layout::Thread &Me, const ParentMapping &Parent, const ParentPlaces &Places,
                        FrameAdder AddFrame);

} // namespace tally::rt

#endif
