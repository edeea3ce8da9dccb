// See expressions.h.

#include "rt/samples/unwind/expressions.h"

#include "rt/samples/unwind/dwarf_reader.h"

namespace tally::rt {
namespace {

/// The DW_OP codes.
enum Operation : uint8_t {
  Addr = 0x03,
  Deref = 0x06,
  Const1u = 0x08,
  Const1s,
  Const2u,
  Const2s,
  Const4u,
  Const4s,
  Const8u,
  Const8s,
  Constu,
  Consts,
  Dup,
  Drop,
  Over,
  Pick,
  Swap,
  Rot,
  Abs = 0x19,
  And,
  Div,
  Minus,
  Mod,
  Mul,
  Neg,
  Not,
  Or,
  Plus,
  PlusUconst,
  Shl,
  Shr,
  Shra,
  Xor,
  Bra,
  Eq,
  Ge,
  Gt,
  Le,
  Lt,
  Ne,
  Skip,
  Lit0,
  Reg0 = 0x50,
  Breg0 = 0x70,
  Regx = 0x90,
  Bregx = 0x92,
  DerefSize = 0x94,
  Nop = 0x96,
};

/// An expression can loop.
constexpr unsigned MostOperations = 128;
constexpr unsigned MostValues = 16;

class Evaluator {
public:
  Evaluator(MemoryReader &Memory, uintptr_t Block, const cpu::Registers &Frame)
      : Memory(Memory), Code(Memory, Block, UINTPTR_MAX), Frame(Frame) {}

  bool run(uint64_t &Value) {
    Code.limitTo(Code.uleb());
    push(Value);
    for (unsigned Count = 0; Count < MostOperations && Code.hasMore(); ++Count)
      if (uint8_t Next = Code.byte(); !pushOperand(Next) && !applyUnary(Next) && !rearrange(Next))
        applyBinary(Next);
    Value = pop();
    return Code.isGood() && !Code.hasMore();
  }

private:
  uint64_t fail() {
    Code.fail();
    return 0;
  }
  template <typename Number> bool push(Number Value) {
    if (Depth == MostValues)
      fail();
    else
      Values[Depth++] = static_cast<uint64_t>(Value);
    return true;
  }
  uint64_t pop() { return Depth != 0 ? Values[--Depth] : fail(); }
  uint64_t peek(unsigned Below) { return Below < Depth ? Values[Depth - 1 - Below] : fail(); }
  bool pushRegisterPlusOffset(uint64_t Register) {
    uint64_t Value = 0;
    return push(Frame.get(Register, Value) ? Value + Code.sleb() : fail());
  }
  uint64_t readBytes(uintptr_t Address, unsigned Size) {
    uint64_t Value = 0;
    if (Size == 0 || Size > sizeof(Value) || !Memory.readStack(Address, Value))
      return fail();
    return Value & (UINT64_MAX >> (64 - (8 * Size)));
  }

  // Each of these three returns whether the operation is of its kind.
  bool pushOperand(uint8_t Next);
  bool applyUnary(uint8_t Next);
  bool rearrange(uint8_t Next);
  bool applyBinary(uint8_t Next);

  MemoryReader &Memory;
  DwarfReader Code;
  const cpu::Registers &Frame;
  unsigned Depth = 0;
  uint64_t Values[MostValues];
};

bool Evaluator::pushOperand(uint8_t Next) {
  if (Next >= Lit0 && Next < Reg0)
    return push(Next - Lit0);
  if (Next >= Breg0 && Next < Regx)
    return pushRegisterPlusOffset(Next - Breg0);
  switch (Next) {
  case Bregx:
    return pushRegisterPlusOffset(Code.uleb());
  case Const1u:
    return push(Code.byte());
  case Const1s:
    return push((Code.byte() ^ 0x80) - 0x80);
  case Const2u:
    return push(Code.fixed<uint16_t>());
  case Const2s:
    return push(Code.fixed<int16_t>());
  case Const4u:
    return push(Code.fixed<uint32_t>());
  case Const4s:
    return push(Code.fixed<int32_t>());
  case Addr:
  case Const8u:
  case Const8s:
    return push(Code.fixed<uint64_t>());
  case Constu:
    return push(Code.uleb());
  case Consts:
    return push(Code.sleb());
  default:
    return false;
  }
}

bool Evaluator::applyUnary(uint8_t Next) {
  switch (Next) {
  case Deref:
    return push(readBytes(pop(), sizeof(uint64_t)));
  case DerefSize:
    return push(readBytes(pop(), Code.byte()));
  case Abs:
    return push(static_cast<int64_t>(peek(0)) < 0 ? 0 - pop() : pop());
  case Neg:
    return push(0 - pop());
  case Not:
    return push(~pop());
  case PlusUconst:
    return push(pop() + Code.uleb());
  default:
    return false;
  }
}

bool Evaluator::rearrange(uint8_t Next) {
  switch (Next) {
  case Dup:
    return push(peek(0));
  case Over:
    return push(peek(1));
  case Pick:
    return push(peek(Code.byte()));
  case Drop:
    pop();
    return true;
  case Swap: {
    uint64_t Top = pop();
    uint64_t Second = pop();
    return push(Top) && push(Second);
  }
  case Rot: {
    uint64_t Top = pop();
    uint64_t Second = pop();
    uint64_t Third = pop();
    return push(Top) && push(Third) && push(Second);
  }
  case Skip:
  case Bra:
    if (auto Distance = Code.fixed<int16_t>(); Next == Skip || pop() != 0)
      Code.moveTo(Code.place() + static_cast<uintptr_t>(Distance));
    return true;
  default:
    return Next == Nop;
  }
}

bool Evaluator::applyBinary(uint8_t Next) {
  uint64_t Right = pop();
  uint64_t Left = pop();
  auto SignedRight = static_cast<int64_t>(Right);
  auto SignedLeft = static_cast<int64_t>(Left);
  switch (Next) {
  case And:
    return push(Left & Right);
  case Or:
    return push(Left | Right);
  case Xor:
    return push(Left ^ Right);
  case Plus:
    return push(Left + Right);
  case Minus:
    return push(Left - Right);
  case Mul:
    return push(Left * Right);
  case Div: // Dividing the lowest number by -1 traps, as dividing by 0 does.
    return SignedRight > 0 ? push(SignedLeft / SignedRight) : push(fail());
  case Mod:
    return push(Right != 0 ? Left % Right : fail());
  case Shl:
    return push(Right < 64 ? Left << Right : 0);
  case Shr:
    return push(Right < 64 ? Left >> Right : 0);
  case Shra:
    return push(SignedLeft >> (Right < 64 ? Right : 63));
  case Eq:
    return push(Left == Right);
  case Ne:
    return push(Left != Right);
  case Ge:
    return push(SignedLeft >= SignedRight);
  case Gt:
    return push(SignedLeft > SignedRight);
  case Le:
    return push(SignedLeft <= SignedRight);
  case Lt:
    return push(SignedLeft < SignedRight);
  default:
    return push(fail());
  }
}

} // namespace

bool evaluate(MemoryReader &Memory, uintptr_t Block, const cpu::Registers &Frame, uint64_t &Value) {
  return Evaluator(Memory, Block, Frame).run(Value);
}

} // namespace tally::rt
