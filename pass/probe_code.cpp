// See probe_code.h.

#include "pass/probe_code.h"

#include "pass/llvm_versions.h"
#include "pass/shared/attributes.h"
#include "rt/format/probes.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace tally {
namespace {

using layout::Slot;

constexpr uint64_t SignBit = uint64_t{1} << 63;

size_t offsetOfSlot(unsigned SiteIndex) { return SiteIndex * sizeof(Slot); }

} // namespace

Function *ProbeCode::edgeFinder() {
  return routine(TALLY_ABI_NAME(edge), [&] { return Machine.findAnyEdge(); });
}

Value *ProbeCode::positionOperand() const {
  return PositionOffset ? PositionOffset : ConstantInt::get(Word, 0);
}

bool ProbeCode::reachesPositionInIr() const {
  return Machine.threadSegment() != 0 && OffsetUse != Offset::NeverKept &&
         (PositionOffset || !F.hasFnAttribute(attribute::EmulatedTls));
}

/// For plain IR, which compiles faster than assembly. It never puts the word's address in a
/// register, where a fiber could take it to another thread.
Value *ProbeCode::positionWord() {
  if (PositionOffset)
    return Builder.CreateIntToPtr(PositionOffset, pointerTo(Word, Machine.threadSegment()));
  Constant *Global = F.getParent()->getOrInsertGlobal(TALLY_ABI_NAME(position), Word);
  cast<GlobalVariable>(Global->stripPointerCasts())
      ->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  return Global;
}

void ProbeCode::storePosition(Instruction &Next, Value *To) {
  if (!reachesPositionInIr()) {
    emit(Next, Word, Machine.writePosition(Facts), {To, positionOperand()});
    return;
  }
  Builder.SetInsertPoint(&Next);
  storeWord(To, positionWord());
}

Value *ProbeCode::loadPosition(Instruction &Next) {
  if (!reachesPositionInIr())
    return Builder.CreateExtractValue(
        emit(Next, StructType::get(Word, Word), Machine.readPosition(), {}), 1);
  Builder.SetInsertPoint(&Next);
  return loadWord(positionWord());
}

/// Returns the end of a new block that runs before Next if Condition holds.
Instruction &ProbeCode::seldom(Value *Condition, Instruction &Next) {
  return *SplitBlockAndInsertIfThen(Condition, &Next, /*Unreachable=*/false,
                                    unlikely(F.getContext()));
}

ProbeCode::ProbeCode(Function &F, const EmittedDescriptor &Described, Offset Use, bool HasSites,
                     CallingPart Part)
    : ProbeEmitter(F),
      Facts{Use == Offset::Kept, F.getFnAttribute("target-features").getValueAsString().str()},
      OffsetUse(Use), Part(Part) {
  Instruction &First = firstInstruction();
  // Unoptimised code spills what crosses a block. Optimised code would save its arguments ahead of
  // a branch here, and so need its frame on the way to an early exit too.
  if (!F.hasOptNone() && !Part.Entry) {
    enterInIr(First, Described, HasSites);
    return;
  }
  Value *Entered = emit(First, StructType::get(Word, Word), Machine.testAndEnter(Described.key()),
                        {Described.Data, hook(TALLY_ABI_NAME(enter))});
  Return = Builder.CreateExtractValue(Entered, 0);
  Slots = Builder.CreateExtractValue(Entered, 1);
  if (Part.Entry)
    Slots = copyOf(Slots, *Part.Entry->getFirstInsertionPt());
}

AllocaInst *ProbeCode::nodeVariable() {
  return NodeVariable ? NodeVariable : NodeVariable = DemoteRegToStack(*cast<Instruction>(Slots));
}

AllocaInst *ProbeCode::returnVariable() {
  if (!ReturnVariable) {
    ReturnVariable = IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(Word);
    IRBuilder<>::InsertPointGuard Meanwhile(Builder);
    Builder.SetInsertPoint(cast<Instruction>(Return)->getNextNode());
    storeWord(Return, ReturnVariable);
  }
  return ReturnVariable;
}

/// Unoptimised code would spill the node's register twice.
void ProbeCode::settleFrame() {
  if (F.hasOptNone()) {
    nodeVariable();
  } else if (NodeVariable) {
    DominatorTree Dominators(F);
    PromoteMemToReg(NodeVariable, Dominators);
  }
}

void ProbeCode::spareEarlyExits() {
  if (!Part.Entry || Return->use_empty())
    return;
  SmallVector<Use *> Uses(make_pointer_range(Return->uses()));
  SSAUpdater Copies;
  Copies.Initialize(Word, "");
  Copies.AddAvailableValue(cast<Instruction>(Return)->getParent(), Return);
  Value *Kept = copyOf(Return, *Part.Entry->getFirstInsertionPt());
  Copies.AddAvailableValue(Part.Entry, Kept);
  if (Part.Exit)
    Copies.AddAvailableValue(Part.Exit, copyOf(Kept, *Part.Exit->getFirstInsertionPt()));
  for (Use *One : Uses)
    Copies.RewriteUseAfterInsertions(*One);
}

void ProbeCode::enterInIr(Instruction &First, const EmittedDescriptor &Described, bool HasSites) {
  BasicBlock &Entry = F.getEntryBlock();
  Type *Pair = StructType::get(Word, Word);
  Value *Found = emit(First, Pair, Machine.readPosition(), {});
  if (Facts.KeepsOffset)
    PositionOffset = Builder.CreateExtractValue(Found, 0);
  Value *Position = Builder.CreateExtractValue(Found, 1);
  auto Read = [&](Type *Field, int64_t Offset) {
    // A lost profile turns to zeroes at any instant. In this order, a key that still matches
    // vouches for the callee that was read before it.
    LoadInst *Load =
        Builder.CreateLoad(Field, addressOf(Field, Position, Offset), /*isVolatile=*/true);
    hideFromSanitizers(*Load);
    return Load;
  };
  LoadInst *Callee = Read(Word, offsetof(Slot, Callee));
  // Most such functions have no use for it, and it is then dropped.
  Callee->setVolatile(HasSites);
  Instruction &Unexpected =
      seldom(Builder.CreateICmpNE(Read(Builder.getInt32Ty(), offsetof(Slot, Key)),
                                  Builder.getInt32(Described.key())),
             First);
  Value *Entered = emit(Unexpected, Pair, Machine.enter(), {Position, Described.Data});
  auto Merge = [&](Value *Expected, unsigned Part) {
    Value *FromHook = IRBuilder<>(&Unexpected).CreateExtractValue(Entered, Part);
    PHINode *Either = IRBuilder<>(First.getParent(), First.getParent()->begin()).CreatePHI(Word, 2);
    Either->addIncoming(Expected, &Entry);
    Either->addIncoming(FromHook, Unexpected.getParent());
    return Either;
  };
  Return = Merge(Position, 0);
  Slots = Merge(Callee, 1);
}

void ProbeCode::beforeCall(Instruction &Next, unsigned SiteIndex) {
  emit(Next, nullptr, Machine.beforeCall(Facts, offsetOfSlot(SiteIndex)),
       {Slots, hook(TALLY_ABI_NAME(call)), positionOperand()});
}

void ProbeCode::afterCall(Instruction &Next, Value *Base, size_t SlotOffset) {
  emit(Next, nullptr, Machine.afterCall(Facts, SlotOffset),
       {Slots, Base, hook(TALLY_ABI_NAME(return)), positionOperand()});
}

void ProbeCode::afterCall(Instruction &Next, unsigned SiteIndex) {
  afterCall(Next, Slots, offsetOfSlot(SiteIndex));
}

void ProbeCode::afterCallThrough(Instruction &Next, Value *Edge) {
  if (!F.hasOptNone())
    return afterCall(Next, Edge, 0);
  Builder.SetInsertPoint(&Next);
  emit(Next, nullptr, Machine.afterCallBySign(Facts),
       {Slots, loadWord(returnVariable()), hook(TALLY_ABI_NAME(return)), positionOperand()});
}

/// Unoptimised code would give each site's edge a word of the frame. All that the probe after the
/// call needs of it is the counter's sign, for which the word to leave with has room.
void ProbeCode::keepSignOf(Value *Edge) {
  Value *Sign =
      Builder.CreateAnd(loadWord(addressOf(Word, Edge, offsetof(Slot, Counter))), SignBit);
  storeWord(Builder.CreateOr(Sign, whatToLeaveWith()), returnVariable());
}

Value *ProbeCode::whatToLeaveWith() {
  return F.hasOptNone() ? Builder.CreateAnd(loadWord(returnVariable()), ~SignBit) : Return;
}

Value *ProbeCode::beforeCallTo(CallBase &Call, unsigned SiteIndex) {
  Value *Results =
      emitForTarget(Call, {Word, Word}, Machine.beforeCallTo(Facts, offsetOfSlot(SiteIndex)), Slots,
                    {edgeFinder(), hook(TALLY_ABI_NAME(call)), positionOperand()});
  Value *Edge = Builder.CreateExtractValue(Results, 0);
  if (F.hasOptNone())
    keepSignOf(Edge);
  return Edge;
}

void ProbeCode::beforeSeldomCall(Instruction &Next, unsigned SiteIndex) {
  emit(Next, nullptr, Machine.passSlot(offsetOfSlot(SiteIndex), /*NeedsScratch=*/true),
       {Slots, routine(TALLY_ABI_NAME(before), [&] { return Machine.beforeAnyCall(); })});
}

void ProbeCode::afterSeldomCall(Instruction &Next, unsigned SiteIndex) {
  emit(Next, nullptr, Machine.passSlot(offsetOfSlot(SiteIndex), /*NeedsScratch=*/true),
       {Slots, routine(TALLY_ABI_NAME(after), [&] { return Machine.afterAnyCall(); })});
}

void ProbeCode::betweenCalls(Instruction &Next, unsigned SiteIndex) {
  emit(Next, nullptr, Machine.passSlot(offsetOfSlot(SiteIndex), /*NeedsScratch=*/true),
       {Slots, routine(TALLY_ABI_NAME(between), [&] { return Machine.betweenAnyCalls(); })});
}

ProbeCode::Counted ProbeCode::count(const CallSite &Site, unsigned SiteIndex) {
  Type *Sign = Machine.signIsFlag() ? Builder.getInt8Ty() : Word;
  size_t Offset = offsetOfSlot(SiteIndex);
  auto &Call = *cast<CallBase>(Site.At);
  CallInst *Results =
      layout::hasTargets(Site.Kind)
          ? emitForTarget(Call, {Word, Sign, Word}, Machine.countCallTo(Facts, Offset), Slots,
                          {edgeFinder()})
          : emit(Call, StructType::get(Word, Sign), Machine.count(Facts, Offset), {Slots});
  // Copied into the blocks before it, it would take the thread around a debugger's breakpoint.
  Results->setConvergent();
  beginStatementAt(*Results);
  Value *Via = Builder.CreateExtractValue(Results, 0);
  Value *Left = Builder.CreateExtractValue(Results, 1);
  return {Via, Machine.signIsFlag() ? Builder.CreateIsNotNull(Left)
                                    : Builder.CreateICmpSLT(Left, Builder.getInt64(0))};
}

void ProbeCode::beforeTimedCall(Instruction &Next, Value *Via) {
  emit(Next, Word, Machine.beforeTimedCall(), {Via, hook(TALLY_ABI_NAME(call))});
}

void ProbeCode::afterTimedCallThrough(Instruction &Next) {
  emit(Next, nullptr, Machine.passSlot(0, /*NeedsScratch=*/true),
       {Slots, routine(TALLY_ABI_NAME(back), [&] { return Machine.afterTimedCall(); })});
}

void ProbeCode::beforeRareCall(const CallSite &Site, unsigned SiteIndex) {
  Instruction &Next = *Site.At;
  if (layout::hasTargets(Site.Kind))
    emit(Next, nullptr, Machine.passSlotAndTarget(offsetOfSlot(SiteIndex)),
         {Slots, hook(TALLY_ABI_NAME(rare)), targetOf(cast<CallBase>(Next))});
  else
    emit(Next, nullptr, Machine.passSlot(offsetOfSlot(SiteIndex), /*NeedsScratch=*/false),
         {Slots, hook(TALLY_ABI_NAME(rare))});
}

void ProbeCode::resume(Instruction &Next) {
  emit(Next, nullptr, Machine.resume(), {Slots, hook(TALLY_ABI_NAME(resume))});
}

void ProbeCode::resumeIf(Instruction &Next, Value *Result) {
  Builder.SetInsertPoint(&Next);
  resume(seldom(Builder.CreateIsNotNull(Result), Next));
}

void ProbeCode::leave(Instruction &Next) {
  Builder.SetInsertPoint(&Next);
  emit(Next, Word, Machine.leave(), {whatToLeaveWith()});
}

void ProbeCode::leaveIfNeeded(Instruction &Next) {
  Builder.SetInsertPoint(&Next);
  if (F.hasOptNone())
    emit(Next, Word, Machine.testAndLeave(), {whatToLeaveWith()});
  else
    leave(seldom(mustLeave(Next), Next));
}

Value *ProbeCode::mustLeave(Instruction &Next) {
  Builder.SetInsertPoint(&Next);
  return Builder.CreateIsNotNull(Builder.CreateAnd(whatToLeaveWith(), layout::ReturnRestores));
}

} // namespace tally
