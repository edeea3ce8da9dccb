// See line_tables.h.

#include "pass/line_tables.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

/// A unit's kind cannot be changed, so its functions move to a new one. "For profiling" is what
/// makes the back end keep their linkage names and their first lines.
DICompileUnit *emittedCopyOf(const DICompileUnit &Tracked, Module &M) {
  return DIBuilder(M).createCompileUnit(
      Tracked.getSourceLanguage(), Tracked.getFile(), Tracked.getProducer(), Tracked.isOptimized(),
      /*Flags=*/"", /*RV=*/0, /*SplitName=*/"", DICompileUnit::LineTablesOnly, /*DWOId=*/0,
      /*SplitDebugInlining=*/false, /*DebugInfoForProfiling=*/true,
      DICompileUnit::DebugNameTableKind::None);
}

/// Assembly that numbers source files itself would clash with the compiler's numbers.
bool hasOwnLineTable(const Module &M) {
  const auto NamesFile = [](StringRef Assembly) { return Assembly.contains(".file"); };
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->isInlineAsm() &&
          NamesFile(cast<InlineAsm>(Call->getCalledOperand())->getAsmString()))
        return true;
  return NamesFile(M.getModuleInlineAsm());
}

} // namespace

void emitTrackedLines(Module &M) {
  if (hasOwnLineTable(M))
    return;
  constexpr unsigned LinkageNameOperand = 3;
  DenseMap<DICompileUnit *, DICompileUnit *> Copies;
  for (Function &F : M) {
    DISubprogram *Source = F.isDeclaration() ? nullptr : F.getSubprogram();
    DICompileUnit *Unit = Source ? Source->getUnit() : nullptr;
    if (!Unit || Unit->getEmissionKind() != DICompileUnit::NoDebug)
      continue;
    DICompileUnit *&Copy = Copies[Unit];
    Copy = Copy ? Copy : emittedCopyOf(*Unit, M);
    Source->replaceUnit(Copy);
    if (StringRef Symbol = GlobalValue::dropLLVMManglingEscape(F.getName());
        Source->getLinkageName().empty() && Source->getName() != Symbol)
      Source->replaceOperandWith(LinkageNameOperand, MDString::get(M.getContext(), Symbol));
  }
}

} // namespace tally
