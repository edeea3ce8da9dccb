// Joins a thread's position and its stack into the key of a sample.
//
// The position already tells the path down to the innermost function that has a node, so the stack
// is walked only as far as that function's frame. Without a node it is walked to its end.

#ifndef TALLY_RT_SAMPLES_STACKS_H
#define TALLY_RT_SAMPLES_STACKS_H

#include "rt/samples/records.h"
#include "rt/samples/unwind/unwinder.h"

namespace tally::rt {

/// The room for one walk, which is too large for a signal stack. It is borrowed from a pool.
class WalkRoom {
public:
  WalkRoom();
  ~WalkRoom();
  WalkRoom(const WalkRoom &) = delete;
  WalkRoom &operator=(const WalkRoom &) = delete;

  /// False if there was none to be had.
  bool exists() const { return Lent != nullptr; }
  /// For a caller whose own stack has too little room for a walk.
  void *stackTop() const;
  /// Walk stands at the innermost frame of Who, whose position is Via.
  SampleKey keyOf(const layout::Thread &Who, layout::Slot &Via, Unwinder &Walk);

  /// Walks the whole stack. The result lasts until the room is next used.
  ShareKeys keysOfStack(const ucontext_t &Context);

  /// The threads that had borrowed do not exist in a forked child.
  static void forgetLoansInChild();

  struct Space;

private:
  Space *Lent = nullptr;
  bool *IsTaken = nullptr;
};

bool isAtOrBelowSharedNode(const layout::Node &Path);

/// The key for a position alone.
SampleKey keyOfPosition(const layout::Thread &Who, layout::Slot &Via);

} // namespace tally::rt

#endif
