// See probe_emitter.h.

#include "pass/probe_emitter.h"

#include "pass/llvm_versions.h"
#include "pass/shared/attributes.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tally {
namespace {

bool isFixedObject(const Instruction &I) {
  const auto *Object = dyn_cast<AllocaInst>(&I);
  return Object && Object->isStaticAlloca();
}

const Assembly &assemblyFor(const Module &M) {
  return Triple(M.getTargetTriple()).isAArch64() ? assemblyForAArch64() : assemblyForX86();
}

} // namespace

Instruction &instructionAfter(Instruction &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return *Call.getNextNode();
  BasicBlock *Next = Invoke->getNormalDest();
  if (!Next->getSinglePredecessor())
    Next = SplitEdge(Invoke->getParent(), Next);
  return *Next->getFirstInsertionPt();
}

ProbeEmitter::ProbeEmitter(Function &F)
    : F(F), Machine(assemblyFor(*F.getParent())), Builder(F.getContext()),
      Word(Builder.getInt64Ty()) {
  // A call from inline assembly would write over it.
  F.addFnAttr(Attribute::NoRedZone);
  avoidCarelessAssembly();
}

/// Assembly that changes more registers than it declares often works, as the function keeps nothing
/// in them. Probes would, so statements that claim to change them go on both sides of it.
void ProbeEmitter::avoidCarelessAssembly() {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    const auto *Own = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    if (!Own)
      continue;
    Snippet Claim = {"", Machine.undeclaredChangesOf({std::string(Own->getAsmString()),
                                                      std::string(Own->getConstraintString())})};
    if (Claim.Constraints.empty())
      continue;
    emit(I, nullptr, Claim, {});
    if (!I.isTerminator()) {
      emit(*I.getNextNode(), nullptr, Claim, {});
      continue;
    }
    // A block that others lead to may lie between a tail call and its return.
    for (BasicBlock *Next : successors(&I))
      if (Next->getUniquePredecessor())
        emit(*Next->getFirstInsertionPt(), nullptr, Claim, {});
  }
}

/// A jump to the runtime, once in each program or library. A PLT entry would not do, as binding
/// it lazily changes registers.
Function *ProbeEmitter::hook(StringRef Symbol) {
  return routine((Symbol + ".jump").str(), [&] { return Machine.jumpTo(Symbol.str()); });
}

Function *ProbeEmitter::routine(StringRef Purpose, function_ref<std::string()> Code) {
  Module &M = *F.getParent();
  // The name must not match rt/libtally.exports, since gold warns of a hidden symbol that does.
  const std::string Name = ("__tally__hidden" + Purpose).str();
  if (Function *Existing = M.getFunction(Name))
    return Existing;
  auto *Signature = FunctionType::get(Builder.getVoidTy(), false);
  Function *Jump = Function::Create(Signature, GlobalValue::LinkOnceODRLinkage, Name, M);
  Jump->setVisibility(GlobalValue::HiddenVisibility);
  Jump->setComdat(M.getOrInsertComdat(Name));
  addUnwindTable(*Jump);
  Jump->addFnAttr(attribute::Probed);
  for (auto Kind : {Attribute::Naked, Attribute::NoInline, Attribute::NoUnwind, Attribute::MinSize,
                    Attribute::OptimizeForSize, Attribute::NoCfCheck, Attribute::NoProfile,
                    Attribute::NoSanitizeCoverage, Attribute::DisableSanitizerInstrumentation})
    Jump->addFnAttr(Kind);
  IRBuilder<> Body(BasicBlock::Create(M.getContext(), "", Jump));
  Body.CreateCall(InlineAsm::get(Signature, Code(), "", true));
  Body.CreateUnreachable();
  return Jump;
}

CallInst *ProbeEmitter::emit(Instruction &Next, Type *Result, const Snippet &Probe,
                             ArrayRef<Value *> Operands) {
  Builder.SetInsertPoint(&Next);
  if (DISubprogram *Source = F.getSubprogram(); Source && !Next.getDebugLoc())
    Builder.SetCurrentDebugLocation(DILocation::get(F.getContext(), 0, 0, Source));
  SmallVector<Type *> Types;
  for (Value *Operand : Operands)
    Types.push_back(Operand->getType());
  auto *Signature = FunctionType::get(Result ? Result : Builder.getVoidTy(), Types, false);
  CallInst *Call = Builder.CreateCall(
      InlineAsm::get(Signature, Probe.Code, Probe.Constraints + Machine.flags(), true), Operands);
  Call->setDoesNotThrow();
  hideFromSanitizers(*Call);
  return Call;
}

/// Flang passes an internal procedure as a trampoline on the stack. That address has no name,
/// differs from run to run, and may serve another procedure a moment later.
Value *ProbeEmitter::targetOf(CallBase &Call) {
  Value *Pointer = Call.getCalledOperand();
  Snippet Pass = F.hasFnAttribute(attribute::Fortran) ? Machine.passTrampoline() : Snippet();
  return Pass.Code.empty() ? Pointer : emit(Call, Pointer->getType(), Pass, {Pointer});
}

CallInst *ProbeEmitter::emitForTarget(CallBase &Call, SmallVector<Type *> Results,
                                      const Snippet &Probe, Value *Base, ArrayRef<Value *> Others) {
  Value *Target = targetOf(Call);
  SmallVector<Value *> Operands = {Base, Target};
  append_range(Operands, Others);
  Results.push_back(Target->getType());
  bool IsOnlyResult = Results.size() == 1;
  CallInst *Made =
      emit(Call, IsOnlyResult ? Results.back() : StructType::get(F.getContext(), Results), Probe,
           Operands);
  if (Target == Call.getCalledOperand())
    Call.setCalledOperand(IsOnlyResult ? Made
                                       : Builder.CreateExtractValue(Made, Results.size() - 1));
  return Made;
}

Value *ProbeEmitter::addressOf(Type *Field, Value *Base, int64_t Offset) {
  Value *Bytes = Builder.CreateIntToPtr(Base, pointerTo(Builder.getInt8Ty()));
  return Builder.CreatePointerCast(Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Bytes, Offset),
                                   pointerTo(Field));
}

Value *ProbeEmitter::loadWord(Value *Address) {
  LoadInst *Load = Builder.CreateLoad(Word, Address, /*isVolatile=*/true);
  hideFromSanitizers(*Load);
  return Load;
}

void ProbeEmitter::storeWord(Value *New, Value *Address) {
  hideFromSanitizers(*Builder.CreateStore(New, Address, /*isVolatile=*/true));
}

Value *ProbeEmitter::copyOf(Value *Original, Instruction &Next) {
  return emit(Next, Word, Machine.copy(), {Original});
}

Instruction &ProbeEmitter::firstInstruction() {
  BasicBlock &Entry = F.getEntryBlock();
  Instruction &First = *find_if(
      Entry, [](const Instruction &I) { return !isFixedObject(I) && !isa<DbgInfoIntrinsic>(I); });
  // Splitting the block must leave the frame's fixed objects in its first part.
  for (Instruction &I : make_early_inc_range(make_range(First.getIterator(), Entry.end())))
    if (isFixedObject(I))
      I.moveBefore(Entry, First.getIterator());
  return First;
}

} // namespace tally
