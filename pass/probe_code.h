// Puts probes into a function. Their instructions come from assembly.h.

#ifndef TALLY_PASS_PROBE_CODE_H
#define TALLY_PASS_PROBE_CODE_H

#include "pass/descriptors.h"
#include "pass/early_exits.h"
#include "pass/probe_emitter.h"

namespace tally {

/// The probes of one function. Each goes in before the instruction that it is given.
class ProbeCode : ProbeEmitter {
public:
  /// How the function's probes come by the position's offset in thread-local storage.
  enum class Offset : uint8_t {
    Kept,  // in a register
    Found, // where it is needed, though the code generator may then keep it
    NeverKept
  };

  /// Emits the entry probe.
  ProbeCode(llvm::Function &F, const EmittedDescriptor &Described, Offset Use, bool HasSites,
            CallingPart Part);

  /// Keeps one bit across a call through a pointer, in place of its edge. It is for unoptimised
  /// code that may recurse, and must come before all other probes.
  void keepSignsInFrame();

  /// Counts a call and moves the thread's position to its site.
  void beforeCall(llvm::Instruction &Next, unsigned SiteIndex);
  void afterCall(llvm::Instruction &Next, unsigned SiteIndex);
  void afterCallThatProbeFollows(llvm::Instruction &Next, unsigned SiteIndex);
  /// The same for a call through a pointer. The first returns the edge that the second needs.
  llvm::Value *beforeCallTo(llvm::CallBase &Call, unsigned SiteIndex);
  void afterCallThrough(llvm::Instruction &Next, llvm::Value *Edge);

  /// Shorter and slower: these two call a routine that does the same.
  void beforeSeldomCall(llvm::Instruction &Next, unsigned SiteIndex);
  void afterSeldomCall(llvm::Instruction &Next, unsigned SiteIndex);
  /// One routine, in place of the probe after the site before, and of that before this one.
  void betweenCalls(llvm::Instruction &Next, unsigned SiteIndex);

  /// Longer and faster: a call is made in one of two copies, of which the usual one has no check.
  struct Counted {
    llvm::Value *Via;
    llvm::Value *NeedsHooks;
    llvm::Value *Pointer; // to call in place of the target, or null
  };
  /// Pointer is null for a call that is statically bound.
  Counted count(llvm::Instruction &Next, unsigned SiteIndex, llvm::Value *Pointer);
  void beforeUntimedCall(llvm::Instruction &Next, llvm::Value *Via) { storePosition(Next, Via); }
  void afterUntimedCall(llvm::Instruction &Next) { storePosition(Next, Slots); }
  void aroundTimedCall(llvm::Instruction &Call, llvm::Instruction &After, llvm::Value *Via,
                       bool MayRecurse);

  /// Slower still, and it does the work of resume() first.
  void beforeRareCall(llvm::Instruction &Next, unsigned SiteIndex, llvm::Value *Pointer);
  /// Moves the position back to the function, from wherever it is.
  void resume(llvm::Instruction &Next);
  /// The same, unless setjmp has given Result on its first return.
  void resumeIf(llvm::Instruction &Next, llvm::Value *Result);

  /// Whether no site asked for this call, so that it must put back the position that it found.
  llvm::Value *mustLeave(llvm::Instruction &Next);
  void leave(llvm::Instruction &Next);
  void leaveIfNeeded(llvm::Instruction &Next);

  /// Keeps what to leave with in a saved register only within the calling part. It comes after the
  /// probes of the returns.
  void spareEarlyExits();
  /// Puts the node in a variable where it needs one: to take it afresh after a region begins or
  /// ends, and in unoptimised code, which would spill a register twice. It comes last.
  void makeNodeVariable();

private:
  void enterInIr(llvm::Instruction &First, const EmittedDescriptor &Described, bool HasSites);
  llvm::Function *edgeFinder();
  llvm::Function *timerEnder();
  void keepSignOf(llvm::Value *Edge);
  llvm::Value *whatToLeaveWith();
  llvm::Value *positionOperand() const;
  bool reachesPositionInIr() const;
  llvm::Value *positionWord();
  void storePosition(llvm::Instruction &Next, llvm::Value *To);
  llvm::Value *loadPosition(llvm::Instruction &Next);
  llvm::Instruction &seldom(llvm::Value *Condition, llvm::Instruction &Next);
  void afterCall(llvm::Instruction &Next, llvm::Value *Base, size_t SlotOffset);

  ProbedFunction Facts;
  Offset OffsetUse;
  CallingPart Part;
  llvm::Value *Return = nullptr;         // the position at entry, with layout::ReturnTags
  llvm::Value *ReturnAndSign = nullptr;  // the address of a word that stands in for it, or null
  llvm::Value *Slots = nullptr;          // of the function's node
  llvm::Value *PositionOffset = nullptr; // in thread-local storage, if it is worth keeping
};

} // namespace tally

#endif
