// Walks a stack by the objects' .eh_frame, from the innermost frame outwards:
//
//   Unwinder Walk(Context);
//   do
//     record(Walk.object(), Walk.functionStart(), Walk.pc());
//   while (Walk.step());
//
// It takes no lock and uses neither libc nor thread-local storage, so a signal handler or the
// watcher may run it at any moment. Bad tables, a wrong context or memory that goes away can end a
// walk, but cannot make it fault. startCodeMap() must have been called.

#ifndef TALLY_RT_SAMPLES_UNWIND_UNWINDER_H
#define TALLY_RT_SAMPLES_UNWIND_UNWINDER_H

#include "rt/samples/unwind/frame_rules.h"

namespace tally::rt {

class Unwinder {
public:
  static constexpr uint32_t MostFrames = 4096;

  explicit Unwinder(const ucontext_t &Context);
  /// For a thread that is blocked in the kernel. The walk fails at the first frame that needs
  /// another register, unless a frame before it has saved that register. A frame pointer is
  /// searched for on the stack.
  Unwinder(uintptr_t Pc, uintptr_t StackPointer);

  /// Moves to the caller. If there is none or it cannot be found, the frame stays as it is.
  bool step();
  /// After step() has returned false: whether that was for lack of a caller, and not a failure.
  bool reachedOutermost() const { return IsOutermost; }

  /// The instruction that was interrupted, or else an address inside the call instruction.
  uintptr_t pc() const { return Pc; }
  /// Whether pc() was interrupted, as in the first frame and in the one after a signal frame.
  bool wasInterrupted() const { return WasInterrupted; }
  uintptr_t stackPointer() const { return Sp; }
  /// Where the function starts, or 0 if it has no FDE. A function's cold part has an FDE of its
  /// own, and all the entries of a PLT may share one.
  uintptr_t functionStart() const {
    return Rules.Shape.Function != 0 ? Object->Range.Begin + Rules.Shape.Function : 0;
  }
  /// Null for generated code.
  const CodeObject *object() const { return Object; }
  /// Whether this is the trampoline between a signal handler and the code that it interrupted.
  bool isSignalFrame() const { return Rules.Shape.Kind == FrameShape::SignalReturn; }

private:
  void enterFrame(uintptr_t NewPc, uintptr_t NewSp, bool IsInterrupted);
  const CodeObject *findObject();
  bool restoreContext();
  bool applyRules();
  bool findFramePointer(uint64_t &Pointer);
  bool findCfa(uint64_t &Cfa);
  bool findValue(RegisterRule Rule, uint64_t Cfa, uint64_t &Value);
  uintptr_t expressionAt(int32_t Distance) const {
    return Object->Range.Begin + Rules.Shape.Fde + Distance;
  }

  MemoryReader Memory;
  cpu::Registers Frame;
  FrameRules Rules;
  uintptr_t Pc = 0;
  uintptr_t Sp = 0;
  const CodeObject *Object = nullptr;
  /// The objects that this walk has found to be loaded, so that it need not check them again.
  const CodeObject *Seen[4] = {};
  uint32_t SeenCount = 0;
  uint32_t FrameCount = 1;
  uint32_t StackSwitches = 0;
  bool WasInterrupted = true;
  bool IsOutermost = false;
  bool HasEnded = false;
};

} // namespace tally::rt

#endif
