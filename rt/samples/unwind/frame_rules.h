// How to find a frame's caller, as an object's .eh_frame tells it.
//
// The CFA, or canonical frame address, is the stack pointer as it was before the call. An FDE is
// the table's entry for one function, and a CIE holds what several FDEs have in common.

#ifndef TALLY_RT_SAMPLES_UNWIND_FRAME_RULES_H
#define TALLY_RT_SAMPLES_UNWIND_FRAME_RULES_H

#include "rt/samples/unwind/code_object.h"
#include "rt/samples/unwind/process_memory.h"
#include "rt/samples/unwind/registers.h"

namespace tally::rt {

/// Where the caller's value of a register is.
struct RegisterRule {
  enum Kinds : uint8_t {
    Unchanged,
    Undefined,
    AtCfaPlus,    // saved at the CFA plus Operand
    IsCfaPlus,    // equal to the CFA plus Operand
    InRegister,   // held by the register Operand
    AtExpression, // saved where the expression at the FDE's address plus Operand says
    IsExpression, // equal to that expression
  };
  uint32_t Register : 6;
  uint32_t Kind : 3;
  int32_t Operand : 23;
};

/// What holds for a range of instructions. Addresses count from the object's start.
struct FrameShape {
  enum Kinds : uint8_t {
    Unknown,
    Described,    // by an FDE
    Interrupting, // by an FDE which says that the caller was interrupted, and made no call
    Stub,         // a PLT entry without an FDE
    SignalReturn, // the kernel has put the interrupted context on the stack
  };
  static constexpr uint8_t CfaIsExpression = UINT8_MAX;

  bool covers(uint32_t Offset) const { return Offset >= Begin && Offset < End; }

  uint32_t Begin;
  uint32_t End;
  uint32_t Function; // 0 if there is no FDE
  uint32_t Fde;
  int32_t CfaOperand; // added to CfaRegister, or else the expression's distance from the FDE
  uint16_t ObjectIndex;
  uint8_t CfaRegister;
  uint8_t ReturnColumn;
  uint8_t Kind;
  uint8_t RuleCount;
};

/// Only registers that have changed have a rule.
template <unsigned MostRules> struct FrameRulesOf {
  FrameShape Shape;
  RegisterRule Rules[MostRules];
};
using FrameRules = FrameRulesOf<cpu::RegisterCount>;

/// Fills in Into, whose kind is Unknown if the tables are bad or say nothing of Address. Object is
/// null for generated code.
void decodeFrameRules(MemoryReader &Memory, const CodeObject *Object, uintptr_t Address,
                      FrameRules &Into);

} // namespace tally::rt

#endif
