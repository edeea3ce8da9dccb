// See regions.h, and rt/calls/regions/regions.h for the other side.

#include "pass/regions.h"

#include "pass/llvm_versions.h"
#include "pass/probe_code.h"
#include "pass/shared/attributes.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

enum class RegionCall : uint8_t { None, Begins, Ends, OfScope };

RegionCall regionCallIn(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call && !Call->isMustTailCall() ? Call->getCalledFunction() : nullptr;
  if (!Callee || Callee->getSection() != attribute::ApiSection)
    return RegionCall::None;
  return StringSwitch<RegionCall>(Callee->getName())
      .Case("tally_begin_", RegionCall::Begins)
      .Case("__tally_fortran_begin", RegionCall::Begins)
      .Case("tally_end_", RegionCall::Ends)
      .Case("__tally_fortran_end", RegionCall::Ends)
      .Case("tally_begin_scope_", RegionCall::OfScope)
      .Case("tally_end_scope_", RegionCall::OfScope)
      .Default(RegionCall::None);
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

bool opensRegion(const Function &F) {
  auto Has = [&](RegionCall Kind) {
    return any_of(instructions(F), [&](const Instruction &I) { return regionCallIn(I) == Kind; });
  };
  return Has(RegionCall::Begins) && !Has(RegionCall::Ends);
}

void ProbeCode::followRegions() {
  SmallVector<Instruction *> Calls;
  for (Instruction &I : instructions(F))
    if (regionCallIn(I) != RegionCall::None)
      Calls.push_back(&I);
  for (Instruction *Call : Calls)
    storePosition(*Call, Slots);
  for (Instruction *Call : Calls) {
    AllocaInst *Variable = nodeVariable();
    Value *Moved = loadPosition(*Call->getNextNode());
    Builder.CreateStore(Moved, Variable);
  }
}

} // namespace tally
