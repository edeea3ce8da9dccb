// What the pass puts into a program for the runtime. No profile holds any of it.

#ifndef TALLY_RT_FORMAT_PROBES_H
#define TALLY_RT_FORMAT_PROBES_H

#include "rt/format/layout.h"

// What probes refer to. The suffix changes whenever Descriptor, Slot or the hooks' registers do,
// so that objects from an incompatible Tally fail to link or load, with the name for a message.
#define TALLY_ABI_NAME(Name) "__tally_" #Name "_v4__needs_the_tally_that_compiled_it"

namespace tally::layout {

/// A probed function, in read-only data. Offsets count from the descriptor, so loading it needs
/// no relocation. Offsets to strings and other descriptors follow it, then ULEB128 numbers, of
/// which those in <> index the offsets:
///
///     flags, <symbol>, <file>, line, alias count, <alias>..., [<groups>], [<lambdas' lines>],
///     and for each site: flags, <file>, line, column, [<callee>], [lanes]
struct Descriptor {
  uint32_t Key; // with HashHigh, a hash of all that follows; never zero
  uint32_t HashHigh;
  int32_t Entry; // the function's first instruction
  int32_t Spare; // zeroed room for its slots if it has more than MaxSharedSpareSlots, else 0
  uint32_t SiteCount;
  uint32_t OffsetCount;
};

/// What an ifunc resolver lends the runtime while it runs.
constexpr unsigned ResolverFrameWords = 3;

/// With no memory left for a node, probes write to spare slots that nobody reads.
constexpr uint32_t MaxSharedSpareSlots = 2048;

/// Finds the edges of a site with several targets. Entries of 64 bits follow it, and a target's is
/// at byte `(target * Multiplier >> 32) & Mask`. Each says how far an edge's slot is from the first
/// entry.
struct TargetCache {
  Slot *Site;
  /// An empty entry takes these two for an edge's target, so Multiplier has its top bit set.
  uint32_t Mask;
  uint32_t Multiplier;
};

/// Low bits of the position that a function was entered from, if it must put that back itself.
enum ReturnTags : uintptr_t { ReturnRestores = 1, ReturnIsTimed = 2 };

// Compiled probes depend on these.
static_assert(sizeof(Descriptor) == 24 && sizeof(Slot) == 24 && sizeof(TargetCache) == 16);
static_assert(offsetof(Slot, Callee) == 8 && offsetof(Slot, Key) == 16);
static_assert(offsetof(Edge, Via) - offsetof(Edge, Target) == 8);
static_assert(offsetof(Node, Self) + sizeof(Slot) == sizeof(Node));

} // namespace tally::layout

#endif
