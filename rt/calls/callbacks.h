// A node's edges that have no site, by the hash of the function that they enter.
//
// They lie in a trie. Where a node has many, as below a library's event loop, a walk of it would
// cost several wrong predictions for each call. The entry hook then looks in a hashed cache first.
// The edge at the root of the trie says where that is.

#ifndef TALLY_RT_CALLS_CALLBACKS_H
#define TALLY_RT_CALLS_CALLBACKS_H

#include "rt/format/layout.h"
#include "rt/store/trie.h"

namespace tally::rt {

inline auto isCallbackTo(uint64_t FunctionHash) {
  return [=](const layout::Edge &Old) { return Old.Hash == FunctionHash; };
}
inline layout::Edge *findCallback(layout::Node &Caller, uint64_t FunctionHash) {
  return findInTrie(Caller.Callbacks, FunctionHash, isCallbackTo(FunctionHash));
}
/// Null when memory has run out.
layout::Edge *addCallback(layout::Thread &Me, layout::Node &Caller, layout::Function &Fn);

/// The entry hook counts a callback by itself only if the edge has the function's key.
inline void keepOutOfShortcut(layout::Edge &Callback) { Callback.Via.Key = 0; }

} // namespace tally::rt

#endif
