// Regions: nodes of the call tree that the program enters and leaves by itself.
//
// A region's node has the slots of the function that it is open in, so that function's probes can
// count into either. Where a function begins or ends a region itself, the pass has it take its node
// afresh from the position, and its calls cost what they always do.
//
// A frame further up still holds its old node when a callee leaves a region open, or ends one. That
// node is then *diverted*: its own slot leads to the node where the frame now belongs, and its
// counters are negative, so that each of its calls comes to a hook and is counted there instead.

#ifndef TALLY_RT_CALLS_REGIONS_REGIONS_H
#define TALLY_RT_CALLS_REGIONS_REGIONS_H

#include "rt/calls/threads.h"
#include "rt/calls/tree.h"

namespace tally::rt {

/// Null until the thread begins a region.
extern TALLY_THREAD_LOCAL layout::RegionStack *OwnRegions;

inline bool usesRegions() { return __builtin_expect(OwnRegions != nullptr, false); }

/// Whether the code of a function, or around a region, has probes.
inline bool hasProbes(const layout::Function *Fn) {
  Fn = layout::isRegion(Fn) ? Fn->Host : Fn;
  return Fn && (Fn->Flags & layout::FunctionIsNative) == 0;
}

/// Where the frame that holds this node belongs.
inline layout::Node &proxyOf(const layout::Node &Frame) { return nodeAt(Frame.Self.Callee); }

/// The node that the code at a position holds. The position leads somewhere.
inline layout::Node &frameAt(layout::Slot &Via) {
  return nodeAt(Via.Index == 0 ? &Via : Via.Callee);
}

/// The thread is in Frame, so all deeper ones are gone: carries their open regions up to it, and
/// mends their scopes. Returns where Frame belongs.
layout::Node &settleRegions(layout::Thread &Me, layout::Node &Frame);
/// Whether Path is a region in a hot function, whose return would call no hook.
bool isInUnwatchedFunction(const layout::Node &Path);
/// For the watcher: whether Owner is an open region whose function has returned to Here unseen.
bool awaitsCarrying(const layout::Thread &Other, const layout::Node &Owner,
                    const layout::Node &Here);
/// Via has counted a call. Moves that to where its frame belongs, and returns that slot, or null.
layout::Slot *divertCall(layout::Thread &Me, layout::Slot &Via);

/// For the end of a thread or process.
void abandonRegions(layout::Thread &Me);
/// For a forked child. Copy copies the parent's path to a node, and returns how far it got.
void inheritRegions(layout::Thread &Me, layout::Node &(*Copy)(void *, layout::Node *),
                    void *Context);
/// A forked child is paused if its parent was.
void inheritPause();

} // namespace tally::rt

#endif
