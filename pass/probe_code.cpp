// See probe_code.h.

#include "pass/probe_code.h"

#include "pass/attributes.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace tally {
namespace {

using layout::Slot;

constexpr size_t SignByte = offsetof(Slot, Counter) + sizeof(Slot::Counter) - 1;

size_t offsetOfSlot(unsigned SiteIndex) { return SiteIndex * sizeof(Slot); }

/// Initial-exec even in a program, since its objects may yet be linked into a shared library.
std::string findPosition(StringRef Register) {
  return ("movq " TALLY_ABI_NAME(position) "@gottpoff(%rip), " + Register + "\n").str();
}

std::string movePosition(StringRef To, StringRef Scratch) {
  return findPosition(Scratch) + formatv("movq {0}, %fs:({1})\n", To, Scratch).str();
}

/// A conditional call that takes no branch unless it calls. The call is the last five bytes of an
/// eight-byte nop, and the branch goes into the middle of that. So it is short, and stays where
/// the function's unwind tables describe it.
std::string callIf(StringRef Condition, unsigned HookOperand) {
  return ("j" + Condition + " 1f\n.byte 0x0f, 0x1f, 0x84\n1: .byte 0xe8\n.long ${" +
          Twine(HookOperand) + ":c} - . - 4\n")
      .str();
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
  Jump->setUWTableKind(UWTableKind::Async);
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
  Probe->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(F.getContext(), {}));
  return Probe;
}

ProbeCode::ProbeCode(Function &F, const EmittedDescriptor &Described, bool HasSites)
    : F(F), Builder(F.getContext()), Word(Builder.getInt64Ty()) {
  // A call from inline assembly would write over it.
  F.addFnAttr(Attribute::NoRedZone);
  std::string Code = findPosition("%r11") + "movq %fs:(%r11), %r11\n";
  if (HasSites)
    Code += formatv("movq {0}(%r11), %r10\n", offsetof(Slot, Callee));
  Code += "leaq ${2:c}(%rip), %rax\n";
  Code += formatv("cmpl $${0}, {1}(%r11)\n", static_cast<int32_t>(Described.key()),
                  offsetof(Slot, Key));
  Value *Both = emit(*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), StructType::get(Word, Word),
                     Code + callIf("ne", 3), "={r11},={r10},i,i,~{rax}",
                     {Described.Data, hook(TALLY_ABI_NAME(enter))});
  Return = Builder.CreateExtractValue(Both, 0);
  Slots = Builder.CreateExtractValue(Both, 1);
}

void ProbeCode::beforeCall(Instruction &Next, unsigned SiteIndex) {
  emit(Next, nullptr,
       formatv("leaq {0}($0), %r11\ndecq (%r11)\n", offsetOfSlot(SiteIndex)) + callIf("s", 1) +
           movePosition("%r11", "%r10"),
       "r,i,~{r10},~{r11}", {Slots, hook(TALLY_ABI_NAME(call))});
}

void ProbeCode::afterCall(Instruction &Next, unsigned SiteIndex) {
  emit(Next, nullptr,
       movePosition("$0", "%r11") +
           formatv("cmpb $$0, {0}($0)\n", offsetOfSlot(SiteIndex) + SignByte) + callIf("s", 1),
       "r,i,~{r11}", {Slots, hook(TALLY_ABI_NAME(return))});
}

Value *ProbeCode::beforeCallTo(Instruction &Next, unsigned SiteIndex, Value *Target) {
  constexpr size_t Multiplier = offsetof(Slot, Cache.Multiplier);
  constexpr size_t Mask = offsetof(Slot, Cache.Mask);
  constexpr size_t TargetBelowSlot = offsetof(layout::Edge, Way) - offsetof(layout::Edge, Target);
  std::string Code = formatv("leaq {0}($2), %r11\n", offsetOfSlot(SiteIndex));
  Code += "movl " + std::to_string(Multiplier) + "(%r11), ${1:k}\nimulq %r10, $1\nshrq $$32, $1\n";
  Code += "andl " + std::to_string(Mask) + "(%r11), ${1:k}\n";
  Code += "addl " + std::to_string(offsetof(Slot, CacheOffset)) + "(%r11), ${1:k}\n";
  Code += formatv("addq {0}(%r11,$1), %r11\ncmpq %r10, -{1}(%r11)\n", layout::CacheBias,
                  TargetBelowSlot);
  Code += callIf("ne", 4) + "decq (%r11)\n" + callIf("s", 5) + movePosition("%r11", "$1");
  Value *Both = emit(Next, StructType::get(Word, Word), Code, "=&{r11},=&r,r,{r10},i,i",
                     {Slots, Target, hook(TALLY_ABI_NAME(find)), hook(TALLY_ABI_NAME(call))});
  return Builder.CreateExtractValue(Both, 0);
}

void ProbeCode::afterCallThrough(Instruction &Next, Value *Edge) {
  emit(Next, nullptr,
       movePosition("$0", "%r11") + formatv("cmpb $$0, {0}($1)\n", SignByte) + callIf("s", 2),
       "r,r,i,~{r11}", {Slots, Edge, hook(TALLY_ABI_NAME(return))});
}

void ProbeCode::beforeRareCall(Instruction &Next, unsigned SiteIndex) {
  emit(Next, nullptr, "leaq " + Twine(offsetOfSlot(SiteIndex)) + "($0), %r11\ncallq ${1:c}",
       "r,i,~{r11}", {Slots, hook(TALLY_ABI_NAME(rare))});
}

void ProbeCode::resume(Instruction &Next) {
  emit(Next, nullptr, "movq $0, %r11\ncallq ${1:c}", "r,i,~{r11}",
       {Slots, hook(TALLY_ABI_NAME(resume))});
}

void ProbeCode::leave(Instruction &Next) {
  emit(Next, Word,
       "testb $$" + Twine(unsigned{layout::ReturnRestores}) + ", %r11b\n" + callIf("ne", 2),
       "={r11},0,i,~{r10}", {Return, hook(TALLY_ABI_NAME(leave))});
}

Value *ProbeCode::mustLeave(Instruction &Next) {
  Builder.SetInsertPoint(&Next);
  return Builder.CreateIsNotNull(Builder.CreateAnd(Return, layout::ReturnRestores));
}

} // namespace tally
