// See stacks.h.

#include "rt/samples/stacks.h"

#include "rt/calls/functions.h"
#include "rt/calls/tree.h"
#include "rt/samples/unwind/shared_state.h"
#include "rt/store/mapping.h"

#include <algorithm>

namespace tally::rt {

using namespace layout;

/// Only the pages that a walk reaches take memory.
struct WalkRoom::Space {
  alignas(16) char Stack[32 << 10];
  union {
    SeenFrame Frames[Unwinder::MostFrames];
    uintptr_t Keys[2 * Unwinder::MostFrames];
  };
};

namespace {

struct Loan {
  bool IsTaken;
  WalkRoom::Space *Room;
};
// Timers fire on the kernel's tick, which all processors have at the same moment.
Loan Pool[256];

bool isNativeNode(const Node &Path) { return Path.Fn && isNative(*Path.Fn); }

/// Where the code of a node's function starts, or 0 if it has no probes.
uintptr_t entryOf(const Node &Path) {
  const Function *Fn = isRegion(Path.Fn) ? Path.Fn->Host : Path.Fn;
  return Fn && !isNative(*Fn) ? Fn->LoadedAt : 0;
}

/// The innermost nodes on a path that have probes. The first may have no frame yet or no longer,
/// as the position moves before a call and after its return. Others may have left by a tail call.
class ProbedCallers {
public:
  explicit ProbedCallers(const SampleKey &Key) {
    add(*Key.Path);
    // In a recursion, a node's parent need not be its caller.
    for (const Node *Above = Key.Caller ? Key.Caller : Key.Path->Parent;
         Above && Count < std::size(Nodes); Above = Above->Parent)
      add(*Above);
  }

  bool isEmpty() const { return Count == 0; }
  /// The node of the function that starts there, going by the given bits of the address, or null.
  const Node *find(uintptr_t FunctionStart, uintptr_t Bits = UINTPTR_MAX) const {
    for (size_t I = 0; I < Count && FunctionStart != 0; ++I)
      if (((entryOf(*Nodes[I]) ^ FunctionStart) & Bits) == 0)
        return Nodes[I];
    return nullptr;
  }

private:
  void add(const Node &Path) {
    if (entryOf(Path) != 0)
      Nodes[Count++] = &Path;
  }

  const Node *Nodes[8];
  size_t Count = 0;
};

/// In a static program, the runtime's code cannot be told from the program's by its object.
bool isRuntime(const CodeObject *Object) {
  return Object && Object->Range.contains(reinterpret_cast<uintptr_t>(&isRuntime)) &&
         !Object->IsProgram;
}

bool isSameFunction(const SeenFrame &First, const SeenFrame &Second) {
  return First.FunctionStart != 0 ? First.FunctionStart == Second.FunctionStart
                                  : First.Pc == Second.Pc;
}

/// The frames of one sample, of which the innermost comes first until they are recorded.
class Stack {
public:
  explicit Stack(SeenFrame *Room) : Frames(Room) {}

  /// Returns the node of the last frame, or null if the walk has met none of Callers.
  const Node *walk(Unwinder &Walk, const ProbedCallers &Callers) {
    do {
      if (isRuntime(Walk.object()) && !isTallysWork(Walk))
        continue;
      uint32_t Flags = (Walk.wasInterrupted() ? +FrameWasInterrupted : 0) |
                       (isRuntime(Walk.object()) ? +FrameIsTallys : 0);
      Frames[Count++] = {Walk.object(), Walk.pc(), Walk.functionStart(), Flags};
      if (const Node *Found = Callers.find(Walk.functionStart()))
        return Found;
    } while (Walk.step());
    return nullptr;
  }

  /// A library that is loaded again keeps its nodes, and its functions their places in a page.
  const Node *cutAtMovedFunction(const ProbedCallers &Callers) {
    for (size_t I = 0; I < Count; ++I)
      if (const Node *Found = Callers.find(Frames[I].FunctionStart, SmallestPage - 1)) {
        Count = I + 1;
        return Found;
      }
    return nullptr;
  }

  /// How many frames there are from the innermost up to the first that is the program's own.
  size_t countToProgram() const {
    size_t Inner = 0;
    for (size_t I = 0; I + 1 < Count; ++I)
      Inner = (Frames[I].Flags & FrameIsTallys) != 0 ? I + 1 : Inner;
    return Inner + 1;
  }

  size_t size() const { return Count; }
  void shorten(size_t NewCount) { Count = std::min(Count, NewCount); }

  const StackFrame *record(uint32_t OutermostFlags) {
    if (Count == 0)
      return nullptr;
    std::reverse(Frames, Frames + Count);
    foldRecursions();
    Frames[0].Flags |= OutermostFlags;
    return findStack(Frames, Count);
  }

private:
  /// A stand-in for one of libc's functions only passes the program's call on, and is left out.
  /// The runtime's calls for its own purposes go through one function.
  bool isTallysWork(const Unwinder &Walk) const {
    return Walk.wasInterrupted() || Count == 0 || (Frames[Count - 1].Flags & FrameIsTallys) != 0 ||
           Walk.functionStart() == reinterpret_cast<uintptr_t>(&tallyCallWithVectorsSaved);
  }

  /// Where a function comes again and no new one has come since, the round between is dropped.
  void foldRecursions() {
    size_t Kept = 0;
    size_t LastNew = 0;
    for (size_t I = 0; I < Count; ++I) {
      size_t Same = Kept;
      while (Same != 0 && !isSameFunction(Frames[Same - 1], Frames[I]))
        --Same;
      if (Same == 0)
        LastNew = Kept;
      else if (Same > LastNew)
        Kept = Same - 1;
      Frames[Kept++] = Frames[I];
    }
    Count = Kept;
  }

  SeenFrame *Frames;
  size_t Count = 0;
};

} // namespace

WalkRoom::WalkRoom() {
  for (Loan &Next : Pool)
    if (!load(Next.IsTaken) && replace(Next.IsTaken, false, true)) {
      IsTaken = &Next.IsTaken;
      Lent = mapOnce(Next.Room);
      return;
    }
}

WalkRoom::~WalkRoom() {
  if (IsTaken)
    store(*IsTaken, false);
}

void WalkRoom::forgetLoansInChild() {
  for (Loan &Next : Pool)
    if (Next.IsTaken)
      Next.IsTaken = false;
}

void *WalkRoom::stackTop() const { return Lent->Stack + sizeof(Lent->Stack); }

SampleKey WalkRoom::keyOf(const Thread &Who, Slot &Via, Unwinder &Walk) {
  SampleKey Key = keyOfPosition(Who, Via);
  ProbedCallers Callers(Key);
  Stack Seen(Lent->Frames);
  const Node *Met = Seen.walk(Walk, Callers);
  if (!Met && isNativeNode(*Key.Path))
    Met = Seen.cutAtMovedFunction(Callers);

  size_t ToProgram = Seen.countToProgram();
  if (Met && Seen.size() == ToProgram) {
    // The thread is in that function's own code, wherever the position already or still points.
    if (entryOf(*Met) != entryOf(*Key.Path))
      Key = {Met};
  } else if (entryOf(*Key.Path) != 0 && (!Met || entryOf(*Met) != entryOf(*Key.Path))) {
    // The function's frame was not recognised: it is a cold part, another copy, or has no tables.
    Seen.shorten(ToProgram);
    Met = Key.Path;
  }
  Key.Stack = Seen.record(Met ? +FrameHasNode : Walk.reachedOutermost() ? 0 : +FrameLacksCallers);
  return Key;
}

ShareKeys WalkRoom::keysOfStack(const ucontext_t &Context) {
  Unwinder Walk(Context);
  uintptr_t *End = Lent->Keys;
  auto Add = [&](uintptr_t Key) {
    if (std::find(Lent->Keys, End, Key) == End)
      *End++ = Key;
  };
  Add(Walk.functionStart());
  for (uintptr_t Callee = Walk.functionStart(); Walk.step(); Callee = Walk.functionStart()) {
    Add(Walk.functionStart());
    Add(keyOfCall(Walk.functionStart(), Callee));
  }
  return {Lent->Keys, Walk.reachedOutermost() ? End : Lent->Keys};
}

bool isAtOrBelowSharedNode(const Node &Path) {
  if ((load(TheHeader->Flags) & (PathsWereCut | PathsWereFolded)) == 0)
    return false;
  const Node *Above = &Path;
  while (Above && !isShared(*Above))
    Above = Above->Parent;
  return Above != nullptr;
}

SampleKey keyOfPosition(const Thread &Who, Slot &Via) {
  const Node *Path = nodeOf(load(Via.Callee));
  // A site's first call leads nowhere yet.
  if (!Path && Via.Index != 0)
    Path = &callerOf(Via);
  // A fiber may have brought its position from another thread.
  if (Path && Path->Tree != &Who && !isInOverflow(Path))
    raiseFlag(FibersChangedThread);
  if (!Path || Path->Tree != &Who)
    return {Who.Root};
  if (isInOverflow(Path) || isInOverflow(&Via))
    return {&recordedNodeOf(*const_cast<Node *>(Path))};
  uint32_t SiteIndex = Via.Index == EdgeIndex ? edgeOf(Via).SiteIndex : Via.Index;
  if (SiteIndex == 0 || !load(Via.Callee))
    return {Path};
  return {Path, nullptr, &callerOf(Via), SiteIndex};
}

} // namespace tally::rt
