// A thread's call tree: finding and making nodes and edges.
//
// Only the tree's own thread comes here as a rule, but its signal handlers do too, and so does a
// fiber that has moved to another thread. Whatever returns a pointer returns null when memory has
// run out.

#ifndef TALLY_RT_CALLS_TREE_H
#define TALLY_RT_CALLS_TREE_H

#include "rt/calls/placement.h"
#include "rt/format/layout.h"
#include "rt/store/overflow.h"
#include "rt/store/trie.h"

namespace tally::rt {

inline uint64_t sizeOfNode(const layout::Function *Fn) {
  return sizeof(layout::Node) + (Fn ? Fn->SiteCount * sizeof(layout::Slot) : 0);
}

/// For a node's own slot, which is null only in a lost profile. Unlike nodeOf() it has no branch
/// for null, on which a compiler would use a fixed address that no handler of the fault could mend.
inline layout::Node &nodeAt(layout::Slot *Self) {
  return *reinterpret_cast<layout::Node *>(reinterpret_cast<uintptr_t>(Self) -
                                           offsetof(layout::Node, Self));
}
inline layout::Edge &edgeOf(layout::Slot &Via) {
  return *reinterpret_cast<layout::Edge *>(reinterpret_cast<char *>(&Via) -
                                           offsetof(layout::Edge, Via));
}
/// Via is a site's slot or an edge's.
inline layout::Node &callerOf(layout::Slot &Via) {
  return Via.Index == layout::EdgeIndex ? *edgeOf(Via).Caller : nodeAt(&Via - Via.Index);
}
/// Null if Via is a node's own slot or a callback's.
inline layout::Site *siteOf(layout::Slot &Via) {
  uint64_t Index = Via.Index == layout::EdgeIndex ? edgeOf(Via).SiteIndex : Via.Index;
  return Index != 0 ? &layout::sitesOf(*callerOf(Via).Fn)[Index - 1] : nullptr;
}

/// Path, unless it was made when the profile could no longer grow: then the node that gets its
/// time. Only a thread that has no record in the profile has no such node either.
inline layout::Node &recordedNodeOf(layout::Node &Path) {
  return __builtin_expect(isInOverflow(&Path), false) && Path.Parent ? *Path.Parent : Path;
}

/// A coroutine that transfers control has ended its turn, so the next one is no callee of it, but
/// of whatever resumed it.
inline bool isTransfer(const layout::Site *Call) {
  return Call && (Call->Flags & layout::SiteTransfers) != 0;
}
inline layout::Node &resumerOf(layout::Node &Coroutine) {
  return Coroutine.Head == &Coroutine && !isShared(Coroutine) ? *Coroutine.Parent : Coroutine;
}

layout::Node *makeRoot(layout::Thread &Me);
/// The node for calls from Caller to Fn. From is their site, if they have one.
layout::Node *findCallee(layout::Thread &Me, layout::Node &Caller, layout::Function &Fn,
                         const layout::Site *From = nullptr);
/// Makes a node of the zeroed memory at Place.
layout::Node &plantNode(layout::Node &Place, const Placement &Where, layout::Function &Fn);
/// Makes Via lead to Callee.
void connect(layout::Slot &Via, layout::Node &Callee);

/// The node that takes Caller's new edges: itself, or past the memory limit its cut twin.
layout::Node *findEdgeHolder(layout::Thread &Me, layout::Node &Caller);
/// An edge that is in its tree's list, but not yet in a trie.
layout::Edge *makeEdge(layout::Thread &Me, layout::Node &Caller, uint32_t SiteIndex,
                       layout::Function &Fn);

} // namespace tally::rt

#endif
