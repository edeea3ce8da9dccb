// See intel_syntax.h.

#include "pass/intel_syntax.h"

#include "pass/shared/attributes.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace tally {

void fitProbesIntoIntelText(Module &M) {
  if (none_of(M, [](const Function &F) { return F.hasFnAttribute(attribute::IntelText); }))
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      const auto *Code = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
      // Under -masm=intel, the program's own assembly is of the other dialect.
      if (!Code || Code->getDialect() != InlineAsm::AD_ATT)
        continue;
      std::string Text =
          ".att_syntax\n" + std::string(Code->getAsmString()) + "\n.intel_syntax noprefix";
      Call->setCalledOperand(InlineAsm::get(
          Code->getFunctionType(), Text, Code->getConstraintString(), Code->hasSideEffects(),
          Code->isAlignStack(), InlineAsm::AD_ATT, Code->canThrow()));
    }
}

} // namespace tally
