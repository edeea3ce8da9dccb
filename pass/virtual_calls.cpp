// See virtual_calls.h.

#include "pass/virtual_calls.h"

#include "pass/shared/attributes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace tally {
namespace {

bool isVtableLoad(const LoadInst &Load) {
  const MDNode *Tag = Load.getMetadata(LLVMContext::MD_tbaa);
  return Tag && Tag->isTBAAVtableAccess();
}

/// Typed pointers are cast at every step.
const Value *uncast(const Value *Pointer) {
  while (const auto *Cast = dyn_cast<BitCastOperator>(Pointer))
    Pointer = Cast->getOperand(0);
  return Pointer;
}

/// The load of the table out of which Callee comes, if that table is used as a vtable is.
const LoadInst *findVtable(const Value *Callee) {
  Callee = uncast(Callee);
  // Control-flow integrity and relative vtables have intrinsics of their own.
  if (const auto *Checked = dyn_cast<ExtractValueInst>(Callee))
    Callee = Checked->getAggregateOperand();
  if (const auto *Load = dyn_cast<IntrinsicInst>(Callee)) {
    bool ReadsVtable = Load->getIntrinsicID() == Intrinsic::type_checked_load ||
                       Load->getIntrinsicID() == Intrinsic::load_relative;
    return ReadsVtable ? dyn_cast<LoadInst>(uncast(Load->getArgOperand(0))) : nullptr;
  }
  const auto *Entry = dyn_cast<LoadInst>(Callee);
  if (!Entry)
    return nullptr;
  const auto *Table =
      dyn_cast<LoadInst>(Entry->getPointerOperand()->stripInBoundsConstantOffsets());
  // A C table of operations is a struct. Optimised code keeps only the TBAA tag to go by.
  const auto *Offset = dyn_cast<GetElementPtrInst>(Entry->getPointerOperand());
  bool IsArrayOfPointers = Offset && Offset->getSourceElementType()->isPointerTy();
  return Table && (IsArrayOfPointers || isVtableLoad(*Table)) ? Table : nullptr;
}

bool isVirtual(const CallBase &Call) {
  const LoadInst *Table = findVtable(Call.getCalledOperand());
  unsigned This = Call.arg_size() > 0 && Call.paramHasAttr(0, Attribute::StructRet) ? 1 : 0;
  // The very same value: a table in the object's first member is loaded through an offset of zero.
  return Table && This < Call.arg_size() &&
         uncast(Call.getArgOperand(This)) == uncast(Table->getPointerOperand()) &&
         (Call.getParamDereferenceableBytes(This) != 0 ||
          Call.getParamDereferenceableOrNullBytes(This) != 0);
}

} // namespace

void markVirtualCalls(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall() && isVirtual(*Call))
      Call->addFnAttr(Attribute::get(F.getContext(), attribute::Virtual));
}

} // namespace tally
