// Decides whether a new call path gets a node of its own or shares one. This is what keeps the tree
// in proportion to a recursion's functions, and within the memory limit.
//
// A shared node stands for all further paths to its function below one node, its anchor, which is
// its Parent. Counts stay exact. The anchor's total does too, while those between are estimated.

#ifndef TALLY_RT_CALLS_PLACEMENT_H
#define TALLY_RT_CALLS_PLACEMENT_H

#include "rt/format/layout.h"

namespace tally::rt {

struct Placement {
  layout::Node *Parent;
  layout::Node *Head; // null unless the node is a member of that one's recursion
  layout::Sharing Shared;
};

/// For a call that none of the nodes of Caller's own path can take.
Placement placeCall(layout::Node &Caller, layout::Function &Fn, bool IsThroughPointer);
/// Below the root, where there is always room for one node of each function.
Placement placeAtRoot(layout::Thread &Tree);

/// Whether a node of this size may be made at all, unless it is placed at the root.
bool hasRoomForNode(uint64_t Bytes);
bool hasRoomForEdge();
/// Whether a new thread should add to an ended one's tree, which is likely to have its paths.
bool shouldReuseTrees();

} // namespace tally::rt

#endif
