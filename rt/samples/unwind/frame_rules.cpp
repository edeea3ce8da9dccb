// See frame_rules.h. An FDE is a program that builds a table, with a row of rules for each range
// of instructions. This runs it up to the row that is wanted.

#include "rt/samples/unwind/frame_rules.h"

#include "rt/os/system.h"
#include "rt/samples/unwind/dwarf_reader.h"
#include "rt/samples/unwind/frame_entries.h"

namespace tally::rt {
namespace {

/// The DW_CFA codes. The last three have an operand in their low six bits.
enum Instruction : uint8_t {
  Nop,
  SetLoc,
  AdvanceLoc1,
  AdvanceLoc2,
  AdvanceLoc4,
  OffsetExtended,
  RestoreExtended,
  Undefined,
  SameValue,
  Register,
  RememberState,
  RestoreState,
  DefCfa,
  DefCfaRegister,
  DefCfaOffset,
  DefCfaExpression,
  Expression,
  OffsetExtendedSf,
  DefCfaSf,
  DefCfaOffsetSf,
  ValOffset,
  ValOffsetSf,
  ValExpression,
  NegateRaStateWithPc = 0x2c,
  NegateRaState,
  ArgsSize,
  NegativeOffsetExtended,
  AdvanceLoc = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
};
constexpr uint8_t OperandBits = 0x3f;

struct Row {
  uint64_t CfaRegister;
  uint64_t CfaOffset;
  uint64_t CfaExpression; // its distance from the FDE, or 0
  RegisterRule Rules[cpu::RegisterCount];
};

/// It is too large for a signal stack, and lives in the reader's spare room.
struct Rows {
  Row Current;
  Row Initial;
  Row Remembered[16];
};
static_assert(sizeof(Rows) <= MemoryReader::SpareSize);

class Interpreter {
public:
  Interpreter(MemoryReader &Memory, const FrameEntry &Entry, uintptr_t Wanted)
      : Memory(Memory), Entry(Entry), Wanted(Wanted), Range(Entry.Function),
        State(*reinterpret_cast<Rows *>(Memory.spare())), Now(State.Current) {}

  bool run() {
    Now.CfaRegister = cpu::RegisterCount;
    Now.CfaOffset = Now.CfaExpression = 0;
    for (unsigned Each = 0; Each < cpu::RegisterCount; ++Each)
      State.Initial.Rules[Each] =
          Now.Rules[Each] = {Each & OperandBits, RegisterRule::Unchanged, 0};
    if (!runInstructions(Entry.CommonInstructions))
      return false;
    copyRow(State.Initial, Now);
    return runInstructions(Entry.Instructions);
  }
  const Row &row() const { return Now; }
  AddressRange range() const { return Range; }

private:
  static void copyRow(Row &To, const Row &From) { copyBytes(&To, &From, sizeof(Row)); }

  bool runInstructions(AddressRange Instructions) {
    DwarfReader Code(Memory, Instructions.Begin, Instructions.End);
    while (Code.hasMore() && !HasArrived) {
      uint8_t Byte = Code.byte();
      uint8_t Next = Byte > OperandBits ? Byte & ~OperandBits : Byte;
      if (!advance(Code, Next, Byte & OperandBits) && !defineCfa(Code, Next) &&
          !defineRule(Code, Next, Byte & OperandBits) && !changeState(Code, Next))
        return false;
    }
    return Code.isGood();
  }

  bool moveTo(uintptr_t Place) {
    HasArrived = Place > Wanted;
    if (HasArrived ? Place < Range.End : Place > Range.Begin)
      (HasArrived ? Range.End : Range.Begin) = Place;
    return true;
  }
  bool moveBy(uint64_t Steps) { return moveTo(Range.Begin + (Steps * Entry.CodeFactor)); }

  uint64_t skipExpression(DwarfReader &Code) const {
    uint64_t Distance = Code.place() - Entry.Fde;
    Code.skip(Code.uleb());
    return Distance;
  }

  /// Rules for vector registers are dropped, since no frame is found through those.
  bool setRule(uint64_t Register, RegisterRule::Kinds Kind, uint64_t Operand = 0) {
    if (Register >= cpu::RegisterCount)
      return true;
    RegisterRule &Rule = Now.Rules[Register];
    Rule.Kind = Kind;
    Rule.Operand = static_cast<int32_t>(Operand);
    return Rule.Operand == static_cast<int64_t>(Operand);
  }

  // Each of these returns whether the instruction is of its kind, and could be carried out.
  bool advance(DwarfReader &Code, uint8_t Next, uint8_t Operand);
  bool defineCfa(DwarfReader &Code, uint8_t Next);
  bool defineRule(DwarfReader &Code, uint8_t Next, uint8_t Operand);
  bool changeState(DwarfReader &Code, uint8_t Next);

  MemoryReader &Memory;
  const FrameEntry &Entry;
  uintptr_t Wanted;
  AddressRange Range;
  Rows &State;
  Row &Now;
  size_t Depth = 0;
  bool HasArrived = false;
};

bool Interpreter::advance(DwarfReader &Code, uint8_t Next, uint8_t Operand) {
  switch (Next) {
  case AdvanceLoc:
    return moveBy(Operand);
  case AdvanceLoc1:
    return moveBy(Code.byte());
  case AdvanceLoc2:
    return moveBy(Code.fixed<uint16_t>());
  case AdvanceLoc4:
    return moveBy(Code.fixed<uint32_t>());
  case SetLoc:
    return moveTo(Code.pointer(Entry.PointerEncoding));
  default:
    return false;
  }
}

bool Interpreter::defineCfa(DwarfReader &Code, uint8_t Next) {
  if (Next == DefCfa || Next == DefCfaSf || Next == DefCfaRegister) {
    Now.CfaRegister = Code.uleb();
    Now.CfaExpression = 0;
  }
  if (Next == DefCfa || Next == DefCfaOffset)
    Now.CfaOffset = Code.uleb();
  else if (Next == DefCfaSf || Next == DefCfaOffsetSf)
    Now.CfaOffset = Code.sleb() * Entry.DataFactor;
  else if (Next == DefCfaExpression)
    Now.CfaExpression = skipExpression(Code);
  else
    return Next == DefCfaRegister;
  return true;
}

bool Interpreter::defineRule(DwarfReader &Code, uint8_t Next, uint8_t Operand) {
  if (Next == Nop || Next == RememberState || Next == RestoreState ||
      (Next >= NegateRaStateWithPc && Next <= ArgsSize))
    return false;
  uint64_t Which = Next == Offset || Next == Restore ? Operand : Code.uleb();
  switch (Next) {
  case Offset:
  case OffsetExtended:
    return setRule(Which, RegisterRule::AtCfaPlus, Code.uleb() * Entry.DataFactor);
  case OffsetExtendedSf:
    return setRule(Which, RegisterRule::AtCfaPlus, Code.sleb() * Entry.DataFactor);
  case NegativeOffsetExtended:
    return setRule(Which, RegisterRule::AtCfaPlus, 0 - (Code.uleb() * Entry.DataFactor));
  case ValOffset:
    return setRule(Which, RegisterRule::IsCfaPlus, Code.uleb() * Entry.DataFactor);
  case ValOffsetSf:
    return setRule(Which, RegisterRule::IsCfaPlus, Code.sleb() * Entry.DataFactor);
  case Undefined:
    return setRule(Which, RegisterRule::Undefined);
  case SameValue:
    return setRule(Which, RegisterRule::Unchanged);
  case Register:
    return setRule(Which, RegisterRule::InRegister, Code.uleb());
  case Expression:
    return setRule(Which, RegisterRule::AtExpression, skipExpression(Code));
  case ValExpression:
    return setRule(Which, RegisterRule::IsExpression, skipExpression(Code));
  case Restore:
  case RestoreExtended:
    if (Which < cpu::RegisterCount)
      Now.Rules[Which] = State.Initial.Rules[Which];
    return true;
  default:
    return false;
  }
}

bool Interpreter::changeState(DwarfReader &Code, uint8_t Next) {
  if (Next == RememberState && Depth < std::size(State.Remembered))
    copyRow(State.Remembered[Depth++], Now);
  else if (Next == RestoreState && Depth != 0)
    copyRow(Now, State.Remembered[--Depth]);
  else if (Next == ArgsSize)
    Code.uleb();
  else // Every return address loses its signature, so it does not matter which have one.
    return Next == Nop || Next == NegateRaState || Next == NegateRaStateWithPc;
  return true;
}

void decodeEntry(MemoryReader &Memory, const FrameEntry &Entry, uintptr_t Base, uintptr_t Address,
                 FrameRules &Into) {
  FrameShape &Shape = Into.Shape;
  Shape.Function = static_cast<uint32_t>(Entry.Function.Begin - Base);
  Shape.Fde = static_cast<uint32_t>(Entry.Fde - Base);
  Interpreter Table(Memory, Entry, Address);
  if (!Table.run() || Entry.ReturnColumn >= cpu::RegisterCount)
    return;
  const Row &Found = Table.row();
  bool IsExpression = Found.CfaExpression != 0;
  auto Operand = static_cast<int64_t>(IsExpression ? Found.CfaExpression : Found.CfaOffset);
  Shape.CfaOperand = static_cast<int32_t>(Operand);
  if (Shape.CfaOperand != Operand || (!IsExpression && Found.CfaRegister >= cpu::RegisterCount))
    return;
  Shape.CfaRegister =
      IsExpression ? FrameShape::CfaIsExpression : static_cast<uint8_t>(Found.CfaRegister);
  Shape.ReturnColumn = static_cast<uint8_t>(Entry.ReturnColumn);
  Shape.Begin = static_cast<uint32_t>(Table.range().Begin - Base);
  Shape.End = static_cast<uint32_t>(Table.range().End - Base);
  Shape.Kind = Entry.IsSignalFrame ? FrameShape::Interrupting : FrameShape::Described;
  for (RegisterRule Rule : Found.Rules)
    if (Rule.Kind != RegisterRule::Unchanged)
      Into.Rules[Shape.RuleCount++] = Rule;
}

/// Address is that of either instruction, or the one before them if it was a return address.
bool isSignalReturn(MemoryReader &Memory, uintptr_t Address) {
  char Code[cpu::SignalReturnCode.size()];
  for (uintptr_t Start : {Address + 1, Address, Address - cpu::SignalReturnFirstSize})
    if (Memory.read(Start, Code) && same({Code, sizeof(Code)}, cpu::SignalReturnCode))
      return true;
  return false;
}

/// Only GNU ld for x86-64 writes FDEs for a PLT. In an entry, all is as the call left it.
void describeStub(MemoryReader &Memory, uintptr_t Address, FrameRules &Into) {
  uint8_t Code[cpu::LongestStub];
  if (!Memory.read(Address, Code) || !cpu::isRestOfStub(Code))
    return;
  Into.Shape.Kind = FrameShape::Stub;
  Into.Shape.CfaRegister = cpu::StackPointer;
  Into.Shape.CfaOperand = cpu::PushedByCall;
  Into.Shape.ReturnColumn = cpu::ReturnAddress;
  if (cpu::PushedByCall != 0)
    Into.Rules[Into.Shape.RuleCount++] = {cpu::ReturnAddress, RegisterRule::AtCfaPlus,
                                          -cpu::PushedByCall};
}

} // namespace

void decodeFrameRules(MemoryReader &Memory, const CodeObject *Object, uintptr_t Address,
                      FrameRules &Into) {
  Into.Shape = {};
  FrameEntry Entry;
  bool HasEntry = false;
  if (Object && Address - Object->Range.Begin < UINT32_MAX) {
    Into.Shape.ObjectIndex = Object->Index;
    Into.Shape.Begin = static_cast<uint32_t>(Address - Object->Range.Begin);
    Into.Shape.End = Into.Shape.Begin + 1;
    HasEntry = findFrameEntry(Memory, *Object, Address, Entry) &&
               Entry.Function.End - Object->Range.Begin <= UINT32_MAX &&
               Entry.Fde - Object->Range.Begin <= UINT32_MAX;
  }
  // AArch64's kernel describes its trampoline in part or not at all, so the code is the better
  // sign.
  if ((!HasEntry || Entry.IsSignalFrame) && isSignalReturn(Memory, Address))
    Into.Shape.Kind = FrameShape::SignalReturn;
  else if (HasEntry)
    decodeEntry(Memory, Entry, Object->Range.Begin, Address, Into);
  else if (Object)
    describeStub(Memory, Address, Into);
}

} // namespace tally::rt
