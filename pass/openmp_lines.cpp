// See openmp_lines.h.

#include "pass/openmp_lines.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace tally {

unsigned openMpLineOf(const Instruction &Call) {
  const auto *Made = dyn_cast<CallBase>(&Call);
  const Function *Callee = Made ? Made->getCalledFunction() : nullptr;
  if (!Callee || Callee->getName().take_front(7) != "__kmpc_" || Made->arg_size() == 0)
    return 0;
  // The first argument is an ident_t, whose last member reads ";file;function;line;column;;".
  const auto *Ident = dyn_cast<GlobalVariable>(Made->getArgOperand(0)->stripPointerCasts());
  const auto *Members = Ident && Ident->hasInitializer()
                            ? dyn_cast<ConstantStruct>(Ident->getInitializer())
                            : nullptr;
  StringRef Place;
  if (!Members || !getConstantStringInfo(Members->getOperand(Members->getNumOperands() - 1), Place))
    return 0;
  unsigned Line = 0;
  return Place.rtrim(';').rsplit(';').first.rsplit(';').second.getAsInteger(10, Line) ? 0 : Line;
}

unsigned openMpLineOf(const Function &F) {
  for (const User *Each : F.users())
    if (const auto *Call = dyn_cast<CallBase>(Each))
      if (unsigned Line = openMpLineOf(*Call))
        return Line;
  return 0;
}

} // namespace tally
