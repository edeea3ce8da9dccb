// See regions.h, and rt/calls/regions/regions.h for the other side.

#include "pass/regions.h"

#include "pass/llvm_versions.h"
#include "pass/probe_code.h"
#include "pass/shared/attributes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

bool beginsOrEndsRegion(const CallInst &Call) {
  static constexpr StringLiteral Names[] = {
      "tally_begin_",     "tally_begin_scope_",    "tally_end_",
      "tally_end_scope_", "__tally_fortran_begin", "__tally_fortran_end"};
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->getSection() == attribute::ApiSection && !Call.isMustTailCall() &&
         is_contained(Names, Callee->getName());
}

} // namespace

void noteGroups(Module &M) {
  GlobalVariable *Annotations = M.getNamedGlobal("llvm.global.annotations");
  if (!Annotations || !Annotations->hasInitializer())
    return;
  for (Value *Entry : Annotations->getInitializer()->operands()) {
    auto *Fields = cast<Constant>(Entry);
    auto *F = dyn_cast<Function>(Fields->getOperand(0)->stripPointerCasts());
    StringRef Text;
    if (!F || !getConstantStringInfo(Fields->getOperand(1), Text) ||
        !Text.consume_front("tally.groups="))
      continue;
    StringRef Earlier = F->getFnAttribute(attribute::Groups).getValueAsString();
    F->addFnAttr(attribute::Groups, Earlier.empty() ? Text.str() : (Earlier + "," + Text).str());
  }
}

void ProbeCode::followRegions() {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && beginsOrEndsRegion(*Call))
      Calls.push_back(Call);
  for (CallInst *Call : Calls)
    storePosition(*Call, Slots);
  for (CallInst *Call : Calls) {
    AllocaInst *Variable = nodeVariable();
    Value *Moved = loadPosition(*Call->getNextNode());
    Builder.CreateStore(Moved, Variable);
  }
}

} // namespace tally
