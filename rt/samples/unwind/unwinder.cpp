// See unwinder.h.

#include "rt/samples/unwind/unwinder.h"

#include "rt/samples/unwind/code_map.h"
#include "rt/samples/unwind/expressions.h"
#include "rt/samples/unwind/rule_cache.h"

namespace tally::rt {
namespace {

/// A caller's frame lies above its callee's, unless it is on another stack. More exceptions than
/// these mean that the walk goes round in circles.
constexpr uint32_t MostStackSwitches = 16;

} // namespace

Unwinder::Unwinder(const ucontext_t &Context) {
  auto ValueOf = [&](unsigned Register) {
    return *reinterpret_cast<const uint64_t *>(reinterpret_cast<const char *>(&Context) +
                                               cpu::placeInContext(Register));
  };
  for (unsigned Register = 0; Register < cpu::RegisterCount; ++Register)
    Frame.set(Register, ValueOf(Register));
  enterFrame(ValueOf(cpu::ProgramCounter), ValueOf(cpu::StackPointer), true);
}

Unwinder::Unwinder(uintptr_t Pc, uintptr_t StackPointer) { enterFrame(Pc, StackPointer, true); }

void Unwinder::enterFrame(uintptr_t NewPc, uintptr_t NewSp, bool IsInterrupted) {
  Frame.set(cpu::ProgramCounter, NewPc);
  Frame.set(cpu::StackPointer, NewSp);
  // After a call that never returns, the return address may lie in the next function.
  Pc = IsInterrupted ? NewPc : NewPc - 1;
  Sp = NewSp;
  WasInterrupted = IsInterrupted;
  if (!Object || !Object->Range.contains(Pc))
    Object = findObject();
  if (Object && findCachedRules(*Object, Pc, Rules))
    return;
  decodeFrameRules(Memory, Object, Pc, Rules);
  // The tables that were read could be those of a library that has taken this one's place.
  if (Object && !Memory.isSpent() && isStillLoaded(Memory, *Object))
    cacheRules(Pc, Rules);
}

const CodeObject *Unwinder::findObject() {
  for (const CodeObject *Known : Seen)
    if (Known && Known->Range.contains(Pc))
      return Known;
  const CodeObject *Found = findCodeObject(Memory, Pc);
  if (Found)
    Seen[SeenCount++ % std::size(Seen)] = Found;
  return Found;
}

bool Unwinder::step() {
  if (HasEnded || FrameCount == MostFrames)
    return false;
  uint8_t Kind = Rules.Shape.Kind;
  bool IsInterrupted = Kind == FrameShape::SignalReturn || Kind == FrameShape::Interrupting;
  bool HasRules = Kind != FrameShape::Unknown && (Kind != FrameShape::Stub || WasInterrupted);
  uint64_t NewPc = 0;
  uint64_t NewSp = 0;
  HasEnded = !HasRules || !(isSignalFrame() ? restoreContext() : applyRules()) ||
             !Frame.get(cpu::ProgramCounter, NewPc) || !Frame.get(cpu::StackPointer, NewSp) ||
             (NewSp <= Sp && ++StackSwitches > MostStackSwitches);
  if (HasEnded)
    return false;
  ++FrameCount;
  enterFrame(NewPc, NewSp, IsInterrupted);
  return true;
}

bool Unwinder::restoreContext() {
  for (unsigned Register = 0; Register < cpu::RegisterCount; ++Register) {
    uint64_t Value = 0;
    if (!Memory.readStack(Sp + cpu::ContextAboveStack + cpu::placeInContext(Register), Value))
      return false;
    Frame.set(Register, Value);
  }
  return true;
}

bool Unwinder::applyRules() {
  const FrameShape &Shape = Rules.Shape;
  uint64_t Cfa = 0;
  bool HasCfa = findCfa(Cfa);
  // Every rule speaks of the registers as they are in the callee, so none is changed yet.
  uint64_t Values[cpu::RegisterCount];
  uint64_t Changed = 0;
  uint64_t Found = 0;
  for (unsigned I = 0; I < Shape.RuleCount; ++I) {
    RegisterRule Rule = Rules.Rules[I];
    IsOutermost |= Rule.Kind == RegisterRule::Undefined && Rule.Register == Shape.ReturnColumn;
    Changed |= uint64_t{1} << Rule.Register;
    if (HasCfa && findValue(Rule, Cfa, Values[Rule.Register]))
      Found |= uint64_t{1} << Rule.Register;
  }

  // Without a rule, the return address is still in the register where the call put it.
  uint64_t Return = 0;
  if ((Found >> Shape.ReturnColumn & 1) != 0)
    Return = Values[Shape.ReturnColumn];
  else if (!HasCfa || (Changed >> Shape.ReturnColumn & 1) != 0 ||
           Shape.ReturnColumn == cpu::ProgramCounter || !Frame.get(Shape.ReturnColumn, Return))
    return false;

  Frame.keepOnly(cpu::KeptByCalls & ~Changed);
  Frame.set(cpu::StackPointer, Cfa);
  for (Found &= ~(uint64_t{1} << Shape.ReturnColumn); Found != 0; Found &= Found - 1)
    Frame.set(__builtin_ctzll(Found), Values[__builtin_ctzll(Found)]);
  Frame.set(cpu::ProgramCounter, cpu::withoutSignature(Return));
  // Fibers' stacks often end in a null return address.
  IsOutermost = Return == 0;
  return !IsOutermost;
}

/// A frame pointer points just below its function's return address, which can be told from other
/// words on the stack if the call was a direct one.
bool Unwinder::findFramePointer(uint64_t &Pointer) {
  constexpr uintptr_t LargestFrame = 16 << 10;
  uint64_t Word = 0;
  for (Pointer = Sp; Pointer < Sp + LargestFrame && Memory.readStack(Pointer + sizeof(Word), Word);
       Pointer += sizeof(Word)) {
    uintptr_t Return = cpu::withoutSignature(Word);
    if (uint64_t Code = 0; Object->Range.contains(Return) &&
                           Memory.read(Return - sizeof(Code), Code) &&
                           cpu::targetOfCall(Code, Return) == functionStart())
      return true;
  }
  return false;
}

bool Unwinder::findCfa(uint64_t &Cfa) {
  if (Rules.Shape.CfaRegister == FrameShape::CfaIsExpression)
    return evaluate(Memory, expressionAt(Rules.Shape.CfaOperand), Frame, Cfa);
  if (!Frame.get(Rules.Shape.CfaRegister, Cfa) &&
      (Rules.Shape.CfaRegister != cpu::FramePointer || !findFramePointer(Cfa)))
    return false;
  Cfa += Rules.Shape.CfaOperand;
  return true;
}

inline bool Unwinder::findValue(RegisterRule Rule, uint64_t Cfa, uint64_t &Value) {
  if (Rule.Kind == RegisterRule::AtCfaPlus)
    return Memory.readStack(Cfa + Rule.Operand, Value);
  Value = Cfa;
  switch (Rule.Kind) {
  case RegisterRule::IsCfaPlus:
    Value += Rule.Operand;
    return true;
  case RegisterRule::InRegister:
    return Frame.get(Rule.Operand, Value);
  case RegisterRule::AtExpression:
    return evaluate(Memory, expressionAt(Rule.Operand), Frame, Value) &&
           Memory.readStack(Value, Value);
  case RegisterRule::IsExpression:
    return evaluate(Memory, expressionAt(Rule.Operand), Frame, Value);
  default:
    return false;
  }
}

} // namespace tally::rt
