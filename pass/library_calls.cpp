// See library_calls.h.

#include "pass/library_calls.h"

#include "pass/llvm_versions.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/PartiallyInlineLibCalls.h"

using namespace llvm;

namespace tally {
namespace {

struct MathsOperation {
  StringLiteral Intrinsic; // by name, as not every LLVM has them all
  ISD::NodeType Node;
  StringLiteral Symbol; // for double
};

/// No processor has an instruction for these operations, any more than for pow.
constexpr ISD::NodeType NoInstruction = ISD::FPOW;

constexpr MathsOperation Remainder = {"", ISD::FREM, "fmod"};
constexpr MathsOperation MathsOperations[] = {
    {"llvm.sin", ISD::FSIN, "sin"},
    {"llvm.cos", ISD::FCOS, "cos"},
    {"llvm.pow", ISD::FPOW, "pow"},
    {"llvm.exp", ISD::FEXP, "exp"},
    {"llvm.exp2", ISD::FEXP2, "exp2"},
    {"llvm.log", ISD::FLOG, "log"},
    {"llvm.log2", ISD::FLOG2, "log2"},
    {"llvm.log10", ISD::FLOG10, "log10"},
    {"llvm.floor", ISD::FFLOOR, "floor"},
    {"llvm.ceil", ISD::FCEIL, "ceil"},
    {"llvm.trunc", ISD::FTRUNC, "trunc"},
    {"llvm.rint", ISD::FRINT, "rint"},
    {"llvm.nearbyint", ISD::FNEARBYINT, "nearbyint"},
    {"llvm.round", ISD::FROUND, "round"},
    {"llvm.roundeven", ISD::FROUNDEVEN, "roundeven"},
    {"llvm.minnum", ISD::FMINNUM, "fmin"},
    {"llvm.maxnum", ISD::FMAXNUM, "fmax"},
    {"llvm.lround", ISD::LROUND, "lround"},
    {"llvm.llround", ISD::LLROUND, "llround"},
    {"llvm.lrint", ISD::LRINT, "lrint"},
    {"llvm.llrint", ISD::LLRINT, "llrint"},
    {"llvm.fma", ISD::FMA, "fma"},
    {"llvm.tan", NoInstruction, "tan"},
    {"llvm.asin", NoInstruction, "asin"},
    {"llvm.acos", NoInstruction, "acos"},
    {"llvm.atan", NoInstruction, "atan"},
    {"llvm.atan2", NoInstruction, "atan2"},
    {"llvm.sinh", NoInstruction, "sinh"},
    {"llvm.cosh", NoInstruction, "cosh"},
    {"llvm.tanh", NoInstruction, "tanh"},
    {"llvm.sincos", NoInstruction, "sincos"},
    {"llvm.exp10", NoInstruction, "exp10"},
    {"llvm.ldexp", NoInstruction, "ldexp"},
    {"llvm.frexp", NoInstruction, "frexp"},
    {"llvm.modf", NoInstruction, "modf"},
};

constexpr StringLiteral SquareRoots[] = {"sqrt", "sqrtf", "sqrtl"};

const MathsOperation *mathsOperationOf(const Instruction &I) {
  if (I.getOpcode() == Instruction::FRem)
    return &Remainder;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    for (const MathsOperation &Operation : MathsOperations)
      if (Operation.Intrinsic == Intrinsic::getBaseName(Call->getIntrinsicID()))
        return &Operation;
  return nullptr;
}

/// Whether Partner is applied to the same value in the same block.
bool isPairedWith(const Instruction &I, Intrinsic::ID Partner) {
  return any_of(I.getOperand(0)->users(), [&](const User *Other) {
    const auto *Call = dyn_cast<IntrinsicInst>(Other);
    return Call && Call->getIntrinsicID() == Partner && Call->getParent() == I.getParent();
  });
}

bool isForAArch64(const Instruction &I) {
  return Triple(I.getModule()->getTargetTriple()).isAArch64();
}

/// Unoptimised code for AArch64 goes through GlobalISel, which expands little.
bool isSelectedGlobally(const Instruction &I) {
  return I.getFunction()->hasOptNone() && isForAArch64(I);
}

bool isLongDouble(const Type &Number, const Instruction &User) {
  return Number.isX86_FP80Ty() || (Number.isFP128Ty() && isForAArch64(User));
}

/// How the compiler's support library spells a type in the names of its routines.
StringRef modeOf(const Type &Number, const Instruction &User) {
  if (Number.isIntegerTy(128))
    return "ti";
  if (isLongDouble(Number, User))
    return Number.isFP128Ty() ? "tf" : "xf";
  if (Number.isDoubleTy())
    return "df";
  return Number.isFloatTy() ? "sf" : "";
}

/// Whether a 128-bit division becomes shifts, or sums and a multiplication.
bool isDivisionInline(const Instruction &I) {
  const auto *Constant = dyn_cast<ConstantInt>(I.getOperand(1));
  if (!Constant)
    return false;
  const APInt &Divisor = Constant->getValue();
  if (I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem)
    return Divisor.abs().isPowerOf2();
  if (Divisor.isZero() || Divisor.isPowerOf2())
    return true;
  APInt HalfRange = APInt::getOneBitSet(128, 64);
  APInt OddPart = Divisor;
  while (!OddPart[0])
    OddPart.lshrInPlace(1);
  return MultipliesForWideDivision && !I.getFunction()->hasOptSize() && Divisor.ult(HalfRange) &&
         HalfRange.urem(OddPart).isOne();
}

/// The routine of the compiler's support library that does I's arithmetic, or nothing.
std::string supportRoutineFor(const Instruction &I) {
  StringRef To = modeOf(*I.getType(), I);
  StringRef From = I.getNumOperands() != 0 ? modeOf(*I.getOperand(0)->getType(), I) : "";
  if (To.empty() || From.empty())
    return "";
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    bool IsPower = Call->getIntrinsicID() == Intrinsic::powi &&
                   (!isa<Constant>(I.getOperand(1)) || (isSelectedGlobally(I) && To != "tf"));
    return IsPower ? ("__powi" + To + "2").str() : "";
  }
  if (To != "ti" && From != "ti")
    return "";
  static constexpr std::pair<unsigned, StringLiteral> Routines[] = {
      {Instruction::SDiv, "__div"},     {Instruction::UDiv, "__udiv"},
      {Instruction::SRem, "__mod"},     {Instruction::URem, "__umod"},
      {Instruction::SIToFP, "__float"}, {Instruction::UIToFP, "__floatun"},
      {Instruction::FPToSI, "__fix"},   {Instruction::FPToUI, "__fixuns"}};
  for (auto [Opcode, Stem] : Routines)
    if (Opcode == I.getOpcode() && (I.isCast() || !isDivisionInline(I)))
      return (Stem + From + (I.isCast() ? To : "3")).str();
  return "";
}

/// Unoptimised code goes through the fast selector. That works up from the end of a block, and
/// leaves to the full one all that precedes an instruction, other than a call, that is beyond it.
bool isSelectedFast(const Instruction &First) {
  auto IsAwkward = [](const Value *Used) {
    const Type *Shape = Used->getType();
    return Shape->isAggregateType() || Shape->isX86_FP80Ty() || Shape->isIntegerTy(128);
  };
  return std::none_of(First.getIterator(), First.getParent()->end(), [&](const Instruction &I) {
    if (isa<CallInst, ExtractValueInst, ResumeInst>(I))
      return false;
    return isa<InvokeInst, SwitchInst, CallBrInst>(I) || I.isAtomic() || IsAwkward(&I) ||
           any_of(I.operand_values(), IsAwkward);
  });
}

bool callsAnyOf(const Function &F, ArrayRef<StringLiteral> Symbols) {
  return any_of(instructions(F), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && is_contained(Symbols, Callee->getName());
  });
}

bool isMathsRoutine(StringRef Symbol) {
  static const StringSet<> ForDouble = {
      "acos",  "acosh",     "asin",  "asinh", "atan",      "atan2",  "atanh",   "cbrt",
      "ceil",  "copysign",  "cos",   "cosh",  "erf",       "erfc",   "exp",     "exp10",
      "exp2",  "expm1",     "fabs",  "fdim",  "floor",     "fma",    "fmax",    "fmin",
      "fmod",  "frexp",     "hypot", "ldexp", "lgamma",    "llrint", "llround", "log",
      "log10", "log1p",     "log2",  "logb",  "lrint",     "lround", "modf",    "nearbyint",
      "pow",   "remainder", "rint",  "round", "roundeven", "scalbn", "sin",     "sincos",
      "sinh",  "sqrt",      "tan",   "tanh",  "tgamma",    "trunc"};
  return ForDouble.contains(Symbol) || ((Symbol.ends_with("f") || Symbol.ends_with("l")) &&
                                        ForDouble.contains(Symbol.drop_back()));
}

} // namespace

LibraryCalls::LibraryCalls(Module &M) : M(M) {}
LibraryCalls::~LibraryCalls() = default;

TargetMachine &LibraryCalls::machine() {
  if (!Machine) {
    std::string Error;
    const Target *Found = TargetRegistry::lookupTarget(M.getTargetTriple(), Error);
    if (!Found)
      report_fatal_error("tally: " + Twine(Error), false);
    Machine.reset(Found->createTargetMachine(M.getTargetTriple(), "", "", {}, {}));
  }
  return *Machine;
}

const TargetLowering &LibraryCalls::loweringFor(const Function &F) {
  return *machine().getSubtargetImpl(F)->getTargetLowering();
}

void LibraryCalls::expandInline(Function &F, FunctionAnalysisManager &Analyses) {
  if (F.hasOptNone())
    return;
  if (callsAnyOf(F, {"memcmp", "bcmp"}))
    Analyses.invalidate(F, expandMemCmp(F, machine(), Analyses));
  if (callsAnyOf(F, SquareRoots))
    Analyses.invalidate(F, PartiallyInlineLibCallsPass().run(F, Analyses));
}

bool LibraryCalls::becomesCall(const MemIntrinsic &Operation) {
  Intrinsic::ID Id = Operation.getIntrinsicID();
  if (Intrinsic::getBaseName(Id).ends_with(".inline"))
    return false;
  const auto *Length = dyn_cast<ConstantInt>(Operation.getLength());
  if (!Length)
    return true;
  uint64_t Size = Length->getZExtValue();
  const Function &F = *Operation.getFunction();

  constexpr uint64_t LargestFastCopy = 32;
  if (isSelectedGlobally(Operation) && Size > LargestFastCopy)
    return true;
  if (F.hasOptNone() && !isForAArch64(Operation) && Id != Intrinsic::memmove &&
      !Operation.isVolatile() && isSelectedFast(Operation))
    return Id == Intrinsic::memset || Size > LargestFastCopy;

  const auto *Copy = dyn_cast<MemTransferInst>(&Operation);
  Align Both = Operation.getDestAlign().valueOrOne();
  if (Copy)
    Both = std::min(Both, Copy->getSourceAlign().valueOrOne());
  constexpr uint64_t LargestStringInstruction = 128;
  if (Size == 0 || (Id != Intrinsic::memmove && Size <= LargestStringInstruction && Both >= 4 &&
                    !isForAArch64(Operation)))
    return false;

  const TargetLowering &Lowering = loweringFor(F);
  bool IsSmall = F.hasOptSize();
  unsigned MostStores = Id == Intrinsic::memcpy    ? Lowering.getMaxStoresPerMemcpy(IsSmall)
                        : Id == Intrinsic::memmove ? Lowering.getMaxStoresPerMemmove(IsSmall)
                                                   : Lowering.getMaxStoresPerMemset(IsSmall);
  // The parts of a memmove may not overlap, which is what volatile says here.
  bool IsVolatile = Operation.isVolatile() || Id == Intrinsic::memmove;
  const auto *Fill = dyn_cast<Constant>(Operation.getArgOperand(1));
  MemOp Shape = Copy ? MemOp::Copy(Size, false, Both, Both, IsVolatile)
                     : MemOp::Set(Size, false, Both, Fill && Fill->isNullValue(), IsVolatile);
  std::vector<EVT> Stores;
  return !findStores(Lowering, F, Stores, MostStores, Shape);
}

std::optional<HiddenCall> LibraryCalls::mathsCallBehind(const Instruction &I) {
  const MathsOperation *Operation = mathsOperationOf(I);
  if (!Operation)
    return std::nullopt;
  Type *Operand = I.getOperand(0)->getType();
  Type *Scalar = Operand->getScalarType();
  if (!Scalar->isFloatTy() && !Scalar->isDoubleTy() && !isLongDouble(*Scalar, I))
    return std::nullopt;
  // Vector instructions do these, whatever the table of actions says.
  if ((Operation->Node == ISD::FMINNUM || Operation->Node == ISD::FMAXNUM) &&
      (!isLongDouble(*Scalar, I) || I.hasNoNaNs()))
    return std::nullopt;
  if (Operation->Node == ISD::FMA && I.hasAllowReassoc() && !isForAArch64(I))
    return std::nullopt;
  auto Action =
      loweringFor(*I.getFunction()).getOperationAction(Operation->Node, EVT::getEVT(Scalar));
  // No instruction works on 128 bits.
  if (Action != TargetLowering::Expand && Action != TargetLowering::LibCall && !Scalar->isFP128Ty())
    return std::nullopt;

  HiddenCall Call = {Operation->Symbol.str()};
  if (Operation->Node == ISD::FCOS && isPairedWith(I, Intrinsic::sin))
    return std::nullopt;
  if (Operation->Node == ISD::FSIN && isPairedWith(I, Intrinsic::cos))
    Call.Symbol = "sincos";
  if (!Scalar->isDoubleTy())
    Call.Symbol += Scalar->isFloatTy() ? 'f' : 'l';
  if (const auto *Vector = dyn_cast<FixedVectorType>(Operand))
    Call.Lanes = Vector->getNumElements();
  return Call;
}

std::optional<HiddenCall> LibraryCalls::callBehind(const Instruction &I) {
  if (isa<ResumeInst>(I))
    return HiddenCall{"_Unwind_Resume"};
  if (std::string Routine = supportRoutineFor(I); !Routine.empty())
    return HiddenCall{Routine};
  const auto *Operation = dyn_cast<MemIntrinsic>(&I);
  if (!Operation)
    return mathsCallBehind(I);
  if (!becomesCall(*Operation))
    return std::nullopt;
  return HiddenCall{isa<MemSetInst>(I) ? "memset" : isa<MemMoveInst>(I) ? "memmove" : "memcpy"};
}

bool becomesInstruction(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && is_contained(SquareRoots, Callee->getName()) && !Callee->hasLocalLinkage() &&
         Call.onlyReadsMemory() && !Call.isNoBuiltin() && !Call.isStrictFP();
}

bool isOperatorNew(StringRef Symbol) {
  return Symbol.starts_with("_Znw") || Symbol.starts_with("_Zna");
}

bool isOperatorDelete(StringRef Symbol) {
  return Symbol.starts_with("_Zdl") || Symbol.starts_with("_Zda");
}

bool isLanguageRoutine(StringRef Symbol) {
  static constexpr StringLiteral Prefixes[] = {"__cxa_", "_Unwind_", "_Fortran"};
  static constexpr StringLiteral Symbols[] = {
      "__dynamic_cast", "memcpy",       "memmove",  "memset",   "__memcpy_chk",
      "__memmove_chk",  "__memset_chk", "__mulsc3", "__muldc3", "__mulxc3",
      "__divsc3",       "__divdc3",     "__divxc3", "__multc3", "__divtc3"};
  return any_of(Prefixes, [&](StringRef Prefix) { return Symbol.starts_with(Prefix); }) ||
         isOperatorNew(Symbol) || isOperatorDelete(Symbol) || is_contained(Symbols, Symbol) ||
         isMathsRoutine(Symbol);
}

} // namespace tally
