// What a thread's records say, for the runtime's own tables and the reader alike.

#ifndef TALLY_RT_FORMAT_FIGURES_H
#define TALLY_RT_FORMAT_FIGURES_H

#include "rt/format/layout.h"

namespace tally {

/// A callback is an entry that no call site asked for. It is not one of the five kinds.
enum class CallKind : uint8_t { Direct, Virtual, Indirect, Native, Special, Callback };
constexpr size_t CallKindCount = 5;
constexpr const char *CallKindNames[] = {"direct", "virtual", "indirect",
                                         "native", "special", "callback"};

inline CallKind kindOfCall(const layout::Site &Site, const layout::Function &Callee) {
  layout::SiteKind Kind = layout::kindOf(Site.Flags);
  if (layout::hasTargets(Kind))
    return Kind == layout::SiteKind::Virtual ? CallKind::Virtual : CallKind::Indirect;
  if ((Callee.Flags & layout::FunctionIsNative) == 0)
    return CallKind::Direct;
  return Kind == layout::SiteKind::Language ? CallKind::Special : CallKind::Native;
}

/// The name of the row for a thread's time outside all probed functions.
constexpr const char *UnprobedName = "[unprobed]";

/// One function on one call path. Path 0 is the thread's root, and a parent precedes its children.
struct PathFigures {
  uint32_t Parent = 0;
  uint32_t Sightings = 0; // the samples that an estimate rests on
  uint64_t Calls = 0;     // with the recursive calls that were folded into it
  uint64_t TimedCalls = 0;
  uint64_t ChildCalls = 0;
  uint64_t SelfNs = 0;
  uint64_t TotalNs =
      0; // SelfNs, its children's that are not shared, and its part of those that are
  /// What it adds to its function's total, in which recursion counts once.
  uint64_t FunctionTotalNs = 0;
  uint64_t OverheadNs = 0; // the part of SelfNs that the probes took, by estimate
  uint64_t MovedNs = 0;    // the same, where it has been moved from SelfNs to the root
  uint64_t ShortestNs = 0; // 0 if no call was seen to end
  uint64_t LongestNs = 0;
  bool AllTimed = false;      // ShortestNs and LongestNs take in every call
  bool LacksShortest = false; // in a recursion, a call's end went unseen
  bool SelfIsEstimated = false;
  bool TotalIsEstimated = false;
  bool IsRecursive = false; // its function is also further up the path
  bool IsPathless = false;  // holds counts of light probes, and no time; Parent is the root
  bool LacksCount = false;  // a light function's node, which only says where it has allocated
  bool IsShared = false;    // stands for many paths below Parent
  bool IsFolded = false;    // is shared for the sake of a recursion, not of the memory limit
  bool CallsShared = false; // is shared, or leads to a shared path that others may call too
  bool IsUnused = false;    // has no calls, time or children, and is best left out
};

struct CallFigures {
  uint32_t Caller; // paths
  uint32_t Callee;
  uint32_t SiteIndex; // 1 and up among the caller's sites; 0 for a callback
  CallKind Kind;
  uint64_t Calls;
};

/// Caller is the function of the call's first path.
inline bool isTailCall(const CallFigures &Call, const layout::Function *Caller) {
  return Call.SiteIndex != 0 &&
         (layout::sitesOf(*Caller)[Call.SiteIndex - 1].Flags & layout::SiteIsTail) != 0;
}

} // namespace tally

#endif
