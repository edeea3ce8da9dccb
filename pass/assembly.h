// The instructions of each probe, for one architecture. rt/calls/hooks_*.S is the other side.
//
// Each comment lists the probe's results, then its inputs: operands are numbered in that order.
// A hook is a function that jumps to the runtime. Offsets count from the node's slots. A probe
// gives a target back, so that the call can go through the register that it is in already.

#ifndef TALLY_PASS_ASSEMBLY_H
#define TALLY_PASS_ASSEMBLY_H

#include "rt/format/layout.h"

#include <string>

namespace tally {

constexpr size_t TargetBelowSlot = offsetof(layout::Edge, Via) - offsetof(layout::Edge, Target);

/// On AArch64 a routine starts with `bti c`, as a veneer gets there by an indirect branch.
constexpr const char *LandingPad = "hint #34\n";

/// As LLVM's inline assembly takes it.
struct Snippet {
  std::string Code;
  std::string Constraints;
};

/// What the instructions may rely on in one function.
struct ProbedFunction {
  /// Whether the input `offset` holds the position's offset in thread-local storage.
  bool KeepsOffset = false;
  std::string Features; // of its target, as in "+neon,+lse"
};

/// The constraint of the input `offset`, which takes no register unless it is used.
inline std::string offsetInput(const ProbedFunction &F) { return F.KeepsOffset ? ",r" : ",i"; }

class Assembly {
public:
  virtual ~Assembly() = default;

  /// The address space in which plain IR reaches thread-local storage by offset, or 0 for none.
  virtual unsigned threadSegment() const = 0;
  /// Whether the result `sign` is a byte that says "negative", and not the counter itself.
  virtual bool signIsFlag() const = 0;

  /// The constraint that ends every probe's list: it may change the flags.
  virtual const char *flags() const = 0;

  /// Loads the offset of one of the runtime's thread-local words.
  virtual std::string findOffset(const std::string &Symbol, const std::string &Register) const = 0;

  /// The body of a hook.
  virtual std::string jumpTo(const std::string &Symbol) const = 0;

  /// value <- value
  virtual Snippet copy() const = 0;

  /// offset, position <-
  virtual Snippet readPosition() const = 0;
  /// scratch <- position, offset
  virtual Snippet writePosition(const ProbedFunction &F) const = 0;

  /// what to leave with, slots <- position, descriptor
  virtual Snippet enter() const = 0;
  /// nothing of use <- what to leave with
  virtual Snippet leave() const = 0;

  /// These two take in their own tests, and so add no block to the function.
  /// what to leave with, slots <- descriptor, enter hook
  virtual Snippet testAndEnter(uint32_t Key) const = 0;
  /// nothing of use <- what to leave with
  virtual Snippet testAndLeave() const = 0;

  /// <- slots, call hook, offset
  virtual Snippet beforeCall(const ProbedFunction &F, size_t Offset) const = 0;
  /// via, scratch, target <- slots, target, find routine, call hook, offset
  virtual Snippet beforeCallTo(const ProbedFunction &F, size_t Offset) const = 0;
  /// <- slots, what Offset counts from, return hook, offset
  virtual Snippet afterCall(const ProbedFunction &F, size_t Offset) const = 0;
  /// <- slots, a word with the sign of the counter, return hook, offset
  virtual Snippet afterCallBySign(const ProbedFunction &F) const = 0;

  /// via, sign <- slots
  virtual Snippet count(const ProbedFunction &F, size_t Offset) const = 0;
  /// via, sign, scratch, target <- slots, target, find routine
  virtual Snippet countCallTo(const ProbedFunction &F, size_t Offset) const = 0;
  /// nothing of use <- via, call hook
  virtual Snippet beforeTimedCall() const = 0;

  /// The body of the routine that finds the edge to any target but a site's busiest.
  virtual std::string findAnyEdge() const = 0;
  /// The bodies of two routines, which do the work of beforeCall() and afterCall() for a slot.
  virtual std::string beforeAnyCall() const = 0;
  virtual std::string afterAnyCall() const = 0;
  /// The body of one that does afterCall() for the slot below the one that it is passed, and then
  /// beforeCall() for that.
  virtual std::string betweenAnyCalls() const = 0;
  /// The body of the routine that ends a timed call through a pointer. It is passed the node's own
  /// slot.
  virtual std::string afterTimedCall() const = 0;
  /// <- slots, any of the routines from beforeAnyCall() on, or the rare hook. Only the routines
  /// need scratch registers.
  virtual Snippet passSlot(size_t Offset, bool NeedsScratch) const = 0;
  /// <- slots, rare hook, target
  virtual Snippet passSlotAndTarget(size_t Offset) const = 0;
  /// <- slots, resume hook
  virtual Snippet resume() const = 0;

  /// the procedure behind it <- target, which may be a trampoline. Empty where those are not known.
  virtual Snippet passTrampoline() const { return {}; }
  /// The registers that the program's own assembly is likely to change without saying so, as
  /// constraints. Empty if there are none.
  virtual std::string undeclaredChangesOf(const Snippet & /*Own*/) const { return {}; }
};

const Assembly &assemblyForAArch64();
const Assembly &assemblyForX86();

} // namespace tally

#endif
