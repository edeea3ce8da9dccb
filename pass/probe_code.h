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

  /// Counts a call and moves the thread's position to its site.
  void beforeCall(llvm::Instruction &Next, unsigned SiteIndex);
  void afterCall(llvm::Instruction &Next, unsigned SiteIndex);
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
  };
  Counted count(const CallSite &Site, unsigned SiteIndex);
  void beforeUntimedCall(llvm::Instruction &Next, llvm::Value *Via) { storePosition(Next, Via); }
  void afterUntimedCall(llvm::Instruction &Next) { storePosition(Next, Slots); }
  void beforeTimedCall(llvm::Instruction &Next, llvm::Value *Via);
  void afterTimedCallThrough(llvm::Instruction &Next);

  /// Slower still, and it does the work of resume() first.
  void beforeRareCall(const CallSite &Site, unsigned SiteIndex);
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
  /// Takes the node afresh wherever the function begins or ends a region. It comes after all
  /// probes.
  void followRegions();
  /// Leaves the function's two words in variables if it is unoptimised, and else in registers. It
  /// comes last.
  void settleFrame();

private:
  void enterInIr(llvm::Instruction &First, const EmittedDescriptor &Described, bool HasSites);
  llvm::Function *edgeFinder();
  llvm::AllocaInst *nodeVariable();
  llvm::AllocaInst *returnVariable();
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
  llvm::Value *Slots = nullptr;          // of the function's node
  llvm::Value *PositionOffset = nullptr; // in thread-local storage, if it is worth keeping
  // Each is made when it is first needed.
  llvm::AllocaInst *NodeVariable = nullptr;
  llvm::AllocaInst *ReturnVariable = nullptr; // its sign is that of the latest edge's counter
};

} // namespace tally

#endif
