// See probe_code.h.

#include "pass/probe_code.h"

#include "pass/attributes.h"
#include "pass/llvm_versions.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tally {
namespace {

using layout::Slot;

bool isFixedObject(const Instruction &I) {
  const auto *Object = dyn_cast<AllocaInst>(&I);
  return Object && Object->isStaticAlloca();
}

size_t offsetOfSlot(unsigned SiteIndex) { return SiteIndex * sizeof(Slot); }

/// Initial-exec even in a program, since its objects may yet be linked into a shared library.
std::string findPosition(StringRef Register) {
  return ("movq " TALLY_ABI_NAME(position) "@gottpoff(%rip), " + Register + "\n").str();
}

/// A byte longer than a call of ProbeCode::hook(), and one jump quicker.
std::string callDirectly(StringRef Symbol) {
  return ("callq *" + Symbol + "@GOTPCREL(%rip)").str();
}

/// A conditional call that takes no branch unless it calls. The call is the last five bytes of an
/// eight-byte nop, and the branch goes into the middle of that. So it is short, and stays where
/// the function's unwind tables describe it.
std::string callIf(StringRef Condition, unsigned HookOperand) {
  return ("j" + Condition + " 1f\n.byte 0x0f, 0x1f, 0x84\n1: .byte 0xe8\n.long ${" +
          Twine(HookOperand) + ":c} - . - 4\n")
      .str();
}

/// From the target in r10 to its edge's slot in r11. It changes operand 1.
std::string findEdge(unsigned SiteIndex, StringRef Slots, unsigned HookOperand) {
  constexpr size_t TargetBelowSlot = offsetof(layout::Edge, Way) - offsetof(layout::Edge, Target);
  auto Field = [](size_t Offset) { return std::to_string(Offset) + "(%r11), ${1:k}\n"; };
  return formatv("leaq {0}({1}), %r11\n", offsetOfSlot(SiteIndex), Slots).str() + "movl " +
         Field(offsetof(Slot, Cache.Multiplier)) + "imulq %r10, $1\nshrq $$32, $1\nandl " +
         Field(offsetof(Slot, Cache.Mask)) + "addl " + Field(offsetof(Slot, CacheOffset)) +
         formatv("addq {0}(%r11,$1), %r11\ncmpq %r10, -{1}(%r11)\n", layout::CacheBias,
                 TargetBelowSlot)
             .str() +
         callIf("ne", HookOperand);
}

} // namespace

bool canProbe(const Module &M) {
  Triple Target(M.getTargetTriple());
  return Target.getArch() == Triple::x86_64 && Target.isOSLinux() && !Target.isX32();
}

/// A jump to the runtime, once in each program or library. A PLT entry would not do, as binding
/// it lazily changes registers.
Function *ProbeCode::hook(StringRef Symbol) {
  Module &M = *F.getParent();
  std::string Name = (Symbol + ".jump").str();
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
  Body.CreateCall(
      InlineAsm::get(Signature, ("jmpq *" + Symbol + "@GOTPCREL(%rip)").str(), "", true));
  Body.CreateUnreachable();
  return Jump;
}

CallInst *ProbeCode::emit(Instruction &Next, Type *Result, const Twine &Code,
                          const Twine &Constraints, ArrayRef<Value *> Operands) {
  Builder.SetInsertPoint(&Next);
  if (DISubprogram *Source = F.getSubprogram(); Source && !Next.getDebugLoc())
    Builder.SetCurrentDebugLocation(DILocation::get(F.getContext(), 0, 0, Source));
  SmallVector<Type *> Types;
  for (Value *Operand : Operands)
    Types.push_back(Operand->getType());
  auto *Signature = FunctionType::get(Result ? Result : Builder.getVoidTy(), Types, false);
  CallInst *Probe = Builder.CreateCall(
      InlineAsm::get(Signature, Code.str(), (Constraints + ",~{flags}").str(), true), Operands);
  Probe->setDoesNotThrow();
  hideFromSanitizers(*Probe);
  return Probe;
}

/// Operand is the number that positionOperand() has in the probe.
std::string ProbeCode::movePosition(StringRef To, unsigned Operand, StringRef Scratch) const {
  if (PositionOffset)
    return formatv("movq {0}, %fs:(${1})\n", To, Operand);
  return findPosition(Scratch) + formatv("movq {0}, %fs:({1})\n", To, Scratch).str();
}

Value *ProbeCode::positionOperand() const { return PositionOffset ? PositionOffset : Slots; }

/// For plain IR, which compiles faster than assembly. It never puts the word's address in a
/// register, where a fiber could take it to another thread.
Value *ProbeCode::positionWord() {
  constexpr unsigned ThreadSegment = 257;
  if (PositionOffset)
    return Builder.CreateIntToPtr(PositionOffset, pointerTo(Word, ThreadSegment));
  auto *Global =
      cast<GlobalVariable>(F.getParent()->getOrInsertGlobal(TALLY_ABI_NAME(position), Word));
  Global->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  return Global;
}

void ProbeCode::storePosition(Instruction &Next, Value *To) {
  Builder.SetInsertPoint(&Next);
  hideFromSanitizers(*Builder.CreateStore(To, positionWord(), /*isVolatile=*/true));
}

/// Returns the end of a new block that runs before Next if Condition holds.
Instruction &ProbeCode::seldom(Value *Condition, Instruction &Next) {
  return *SplitBlockAndInsertIfThen(Condition, &Next, /*Unreachable=*/false,
                                    unlikely(F.getContext()));
}

ProbeCode::ProbeCode(Function &F, const EmittedDescriptor &Described, size_t OrdinarySites)
    : F(F), Builder(F.getContext()), Word(Builder.getInt64Ty()) {
  // A call from inline assembly would write over it.
  F.addFnAttr(Attribute::NoRedZone);
  BasicBlock &Entry = F.getEntryBlock();
  Instruction &First = *find_if(
      Entry, [](const Instruction &I) { return !isFixedObject(I) && !isa<DbgInfoIntrinsic>(I); });
  // Splitting the block must leave the frame's fixed objects in its first part.
  for (Instruction &I : make_early_inc_range(make_range(First.getIterator(), Entry.end())))
    if (isFixedObject(I))
      I.moveBefore(Entry, First.getIterator());

  Type *Pair = StructType::get(Word, Word);
  Value *Found = emit(First, Pair, findPosition("$0") + "movq %fs:($0), $1", "=r,=r", {});
  // Keeping it costs a saved register, and finding it again costs seven bytes each time.
  constexpr size_t SitesWorthARegister = 3;
  if (OrdinarySites >= SitesWorthARegister && !F.hasOptNone())
    PositionOffset = Builder.CreateExtractValue(Found, 0);
  Value *Position = Builder.CreateExtractValue(Found, 1);
  auto Read = [&](Type *Field, size_t Offset) {
    Value *Address = Builder.CreateIntToPtr(Position, pointerTo(Builder.getInt8Ty()));
    Address = Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Address, Offset);
    LoadInst *Load =
        Builder.CreateLoad(Field, Builder.CreatePointerCast(Address, pointerTo(Field)));
    hideFromSanitizers(*Load);
    return Load;
  };
  Value *Callee = Read(Word, offsetof(Slot, Callee));
  Instruction &Unexpected =
      seldom(Builder.CreateICmpNE(Read(Builder.getInt32Ty(), offsetof(Slot, Key)),
                                  Builder.getInt32(Described.key())),
             First);
  Value *Entered =
      emit(Unexpected, Pair, "leaq ${3:c}(%rip), %rax\n" + callDirectly(TALLY_ABI_NAME(enter)),
           "={r11},={r10},0,i,~{rax}", {Position, Described.Data});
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
  emit(Next, nullptr,
       formatv("leaq {0}($0), %r11\ndecq (%r11)\n", offsetOfSlot(SiteIndex)) + callIf("s", 1) +
           movePosition("%r11", 2, "%r10"),
       PositionOffset ? "r,i,r,~{r11}" : "r,i,r,~{r10},~{r11}",
       {Slots, hook(TALLY_ABI_NAME(call)), positionOperand()});
}

void ProbeCode::afterCall(Instruction &Next, Value *Base, size_t SlotOffset) {
  emit(Next, nullptr,
       movePosition("$0", 3, "%r11") + formatv("cmpq $$0, {0}($1)\n", SlotOffset) + callIf("s", 2),
       "r,r,i,r,~{r11}", {Slots, Base, hook(TALLY_ABI_NAME(return)), positionOperand()});
}

void ProbeCode::afterCall(Instruction &Next, unsigned SiteIndex) {
  afterCall(Next, Slots, offsetOfSlot(SiteIndex));
}

void ProbeCode::afterCallThrough(Instruction &Next, Value *Edge) { afterCall(Next, Edge, 0); }

Value *ProbeCode::beforeCallTo(Instruction &Next, unsigned SiteIndex, Value *Target) {
  std::string Code = findEdge(SiteIndex, "$2", 4) + "decq (%r11)\n" + callIf("s", 5) +
                     movePosition("%r11", 6, "$1");
  Value *Both = emit(
      Next, StructType::get(Word, Word), Code, "=&{r11},=&r,r,{r10},i,i,r",
      {Slots, Target, hook(TALLY_ABI_NAME(find)), hook(TALLY_ABI_NAME(call)), positionOperand()});
  return Builder.CreateExtractValue(Both, 0);
}

ProbeCode::Counted ProbeCode::count(Instruction &Next, unsigned SiteIndex, Value *Target) {
  Type *Flag = Builder.getInt8Ty();
  CallInst *Results =
      Target ? emit(Next, StructType::get(Word, Word, Flag),
                    findEdge(SiteIndex, "$3", 5) + "decq (%r11)", "=&{r11},=&r,={@ccs},r,{r10},i",
                    {Slots, Target, hook(TALLY_ABI_NAME(find))})
             : emit(Next, StructType::get(Word, Flag),
                    "leaq " + Twine(offsetOfSlot(SiteIndex)) + "($2), %r11\ndecq (%r11)",
                    "={r11},={@ccs},r", {Slots});
  // Copied into the blocks before it, it would take the thread around a debugger's breakpoint.
  Results->setConvergent();
  return {Builder.CreateExtractValue(Results, 0),
          Builder.CreateIsNotNull(Builder.CreateExtractValue(Results, Target ? 2 : 1))};
}

void ProbeCode::aroundUntimedCall(Instruction &Call, Instruction &After, Value *Way) {
  storePosition(Call, Way);
  storePosition(After, Slots);
}

void ProbeCode::aroundTimedCall(Instruction &Call, Instruction &After, Value *Way,
                                bool MayRecurse) {
  emit(Call, Word, callDirectly(TALLY_ABI_NAME(call)), "={r11},0", {Way});
  if (!MayRecurse)
    return resume(After);
  emit(After, nullptr, movePosition("$0", 1, "%r11") + callDirectly(TALLY_ABI_NAME(return)),
       "r,r,~{r11}", {Slots, positionOperand()});
}

void ProbeCode::beforeRareCall(Instruction &Next, unsigned SiteIndex) {
  emit(Next, nullptr, "leaq " + Twine(offsetOfSlot(SiteIndex)) + "($0), %r11\ncallq ${1:c}",
       "r,i,~{r11}", {Slots, hook(TALLY_ABI_NAME(rare))});
}

void ProbeCode::resume(Instruction &Next) {
  emit(Next, nullptr, "movq $0, %r11\ncallq ${1:c}", "r,i,~{r11}",
       {Slots, hook(TALLY_ABI_NAME(resume))});
}

void ProbeCode::resumeIf(Instruction &Next, Value *Result) {
  Builder.SetInsertPoint(&Next);
  resume(seldom(Builder.CreateIsNotNull(Result), Next));
}

void ProbeCode::leave(Instruction &Next) {
  emit(Next, Word, callDirectly(TALLY_ABI_NAME(leave)), "={r11},0,~{r10}", {Return});
}

void ProbeCode::leaveIfNeeded(Instruction &Next) { leave(seldom(mustLeave(Next), Next)); }

Value *ProbeCode::mustLeave(Instruction &Next) {
  Builder.SetInsertPoint(&Next);
  return Builder.CreateIsNotNull(Builder.CreateAnd(Return, layout::ReturnRestores));
}

} // namespace tally
