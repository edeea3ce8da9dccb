// See placement.h.

#include "rt/calls/placement.h"

#include "rt/calls/cycles.h"
#include "rt/calls/timers.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"

#include <algorithm>
#include <numeric>

namespace tally::rt {
namespace {

using namespace layout;

/// A recursion may have this many nodes for each function of its cycle before it is folded.
constexpr uint64_t NodesPerFunction = 64;
/// Each node of a cycle through pointers is apt to call every other, and to need an edge for it.
constexpr uint32_t CostThroughPointer = 8;

constexpr uint32_t ManyThreads = 40;

// The stages on the way to the memory limit, in 32nds of it.
constexpr uint64_t CrowdedAt = 2;  // other threads have taken this much
constexpr uint64_t ThriftyAt = 16; // the short callees of a recursion are folded with it
constexpr uint64_t ReusingAt = 20; // new threads take over the trees of ended ones
constexpr uint64_t FoldingAllAt = 24;
constexpr uint64_t CuttingAt = 27; // deep paths are cut, and then ever shallower ones
constexpr uint64_t NodesEndAt = 30;
constexpr uint64_t EdgesEndAt = 31;
/// The depth at which the first paths are cut, and how often it is halved until the room is gone.
constexpr uint64_t FirstCutDepth = 16;
constexpr uint64_t Halvings = 4;

uint64_t usedBytes() {
  uint64_t Reserved = load(TheHeader->ReservedBytes);
  return Reserved - std::min(Reserved, load(BytesOutsideLimit));
}

uint64_t bytesAt(uint64_t Stage) {
  // A small limit needs a larger part of it for the nodes below the root, which come on top.
  constexpr uint64_t MostKeptBack = uint64_t{256} << 10;
  uint64_t Limit = load(TheHeader->MemoryLimit);
  return (Limit - std::min(Limit / 16, MostKeptBack)) / 32 * Stage;
}

uint64_t bytesOf(const Thread &Tree) {
  return std::accumulate(Tree.Bytes, Tree.Bytes + PartCount, uint64_t{0});
}

/// With many threads, saving must begin early for all of them to fit.
bool isThrifty(const Thread &Tree) {
  return usedBytes() > std::min(bytesAt(ThriftyAt), bytesOf(Tree) + bytesAt(CrowdedAt));
}

/// Whether a folded node's short callees are folded too, or keep their paths below it.
bool foldsAllTheWay() {
  return load(TheHeader->NewestThread)->Index >= ManyThreads || usedBytes() > bytesAt(FoldingAllAt);
}

/// Where no function is ever found to be short, the limit must hold all the same.
bool isShort(const Function &Fn) {
  return !isRegion(&Fn) && (ShortWindowTicks == 0 || load(Fn.IsHot) != 0);
}

/// What the path to a caller holds, for a call of one function.
struct Ancestry {
  Ancestry(Node &Caller, const Function &Fn) {
    uint32_t Cycle = cycleOf(Fn);
    Node *Region = nullptr; // keeps folded nodes inside the innermost region that is in no cycle
    for (Node *Head = Caller.Head; Head->Parent; Head = Head->Parent->Head) {
      ++Depth;
      HasFunction |= Head->Fn == &Fn;
      HasShared |= isShared(*Head);
      if (uint32_t Own = cycleOf(*Head->Fn); Own != 0) {
        AboveAnyCycle = Region ? Region : Head->Parent;
        AboveOwnCycle = Own == Cycle ? Head->Parent : AboveOwnCycle;
        OwnCycleIsShared = Own == Cycle ? HasShared : OwnCycleIsShared;
      } else if (!Region && isRegion(Head->Fn)) {
        Region = AboveAnyCycle ? AboveAnyCycle : Head;
      }
    }
  }

  uint64_t Depth = 0; // the number of different functions
  bool HasFunction = false;
  bool HasShared = false;
  bool OwnCycleIsShared = false; // on the way down from AboveOwnCycle
  Node *AboveOwnCycle = nullptr; // the caller of the outermost function in the callee's cycle
  Node *AboveAnyCycle = nullptr; // the same for all cycles
};

/// The nodes of a recursion can tell every set of its functions apart, so they must be rationed.
bool chargeRecursion(Node &Anchor, const Function &Fn, bool IsThroughPointer) {
  uint32_t &Spent = Anchor.Self.OfNode.Spent;
  if (Spent >= NodesPerFunction * sizeOfCycle(cycleOf(Fn)))
    return false;
  Spent += IsThroughPointer ? CostThroughPointer : 1;
  return true;
}

/// Each halving has the same room, so that some is always left for shallower paths.
uint64_t deepestWholePath() {
  uint64_t Used = usedBytes();
  if (Used <= bytesAt(CuttingAt))
    return UINT32_MAX;
  uint64_t Step = (bytesAt(NodesEndAt - CuttingAt) / Halvings) + 1;
  return FirstCutDepth >> std::min((Used - bytesAt(CuttingAt)) / Step, Halvings);
}

/// Below the deepest node that is no deeper than Most and not shared. Caller lies at Depth.
Placement cutAt(uint64_t Most, Node &Caller, uint64_t Depth) {
  Node *Anchor = Caller.Head;
  for (; Anchor->Parent && (Depth > Most || isShared(*Anchor)); --Depth)
    Anchor = Anchor->Parent->Head;
  return {Anchor, nullptr, Sharing::Cut};
}

} // namespace

Placement placeCall(Node &Caller, Function &Fn, bool IsThroughPointer) {
  if (Caller.Shared == Sharing::Cut)
    return {Caller.Parent, nullptr, Sharing::Cut};
  noteCycle(Caller, Fn);
  Ancestry Above(Caller, Fn);
  if (Caller.Shared == Sharing::Folded && isShort(Fn) && isThrifty(*Caller.Tree) &&
      foldsAllTheWay())
    return {Caller.Parent, nullptr, Sharing::Folded};
  Placement Whole = {&Caller, Above.HasFunction ? Caller.Head : nullptr, Sharing::None};
  // A recursion's own paths are the last to go: its totals are the hardest to estimate.
  if (Above.AboveOwnCycle && !Above.OwnCycleIsShared &&
      chargeRecursion(*Above.AboveOwnCycle, Fn, IsThroughPointer))
    return Whole;
  // A recursive function is judged by its innermost calls, so its outermost may be long after all.
  bool IsMinor = Above.AboveAnyCycle && isShort(Fn) &&
                 (cycleOf(Fn) == 0 || isShared(Caller) || isShort(*Caller.Fn));
  if (IsMinor && isThrifty(*Caller.Tree))
    return {Above.AboveAnyCycle, nullptr, Sharing::Folded};
  if (Above.AboveOwnCycle)
    return {Above.AboveOwnCycle, nullptr, Sharing::Folded};
  // Long calls keep their paths to twice the depth, as they weigh most in the totals.
  uint64_t Most = deepestWholePath();
  if (Above.Depth < (isShort(Fn) ? Most : 2 * Most))
    return Whole;
  // A recursion's folded nodes are likely to be there already.
  if (Above.AboveAnyCycle && !isRegion(&Fn))
    return {Above.AboveAnyCycle, nullptr, Sharing::Folded};
  return cutAt(Most, Caller, Above.Depth);
}

Placement placeAtRoot(Thread &Tree) { return {Tree.Root, nullptr, Sharing::Cut}; }

bool hasRoomForNode(uint64_t Bytes) { return usedBytes() + Bytes <= bytesAt(NodesEndAt); }

bool hasRoomForEdge() { return usedBytes() <= bytesAt(EdgesEndAt); }

bool shouldReuseTrees() { return usedBytes() > bytesAt(ReusingAt); }

} // namespace tally::rt
