// See fortran.h, and rt/include/tally.f90 for the procedures that are named here.

#include "pass/fortran.h"

#include "pass/options.h"
#include "pass/shared/attributes.h"
#include "pass/source_files.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace tally {
namespace {

/// Gives each call a tally_place_, as the C header's macros do.
void addPlaces(Function &Begin) {
  for (User *Mention : Begin.users()) {
    auto *Call = dyn_cast<CallBase>(Mention);
    if (!Call || Call->getCalledFunction() != &Begin || Call->arg_size() != 5)
      continue;
    IRBuilder<> Builder(Call);
    Call->setArgOperand(2, makePlace(Builder, Call->getDebugLoc()));
  }
}

} // namespace

void adaptFortran(Module &M, bool IsUnoptimised) {
  if (M.getSourceFileName() != "FIRModule")
    return;
  // Fortran has no inline assembly, so Flang has not set up what the probes need.
  InitializeAllAsmParsers();
  // Only a definition belongs to a compile unit, and a file of data or interfaces has none.
  auto HasUnit = [](Function &F) { return F.getSubprogram() && F.getSubprogram()->getUnit(); };
  if (auto Found = find_if(M, HasUnit); Found != M.end())
    M.setSourceFileName(Found->getSubprogram()->getUnit()->getFilename());

  for (Function &F : M) {
    if (F.isDeclaration()) {
      if (F.getName().starts_with("tally_fortran_"))
        F.setSection(attribute::ApiSection);
      continue;
    }
    F.addFnAttr(attribute::Fortran);
    if (fortranLto() == FortranLto::ProbesAtLink)
      F.addFnAttr(attribute::AtLink);
    // By this the pass knows which instruction selector is to come.
    if (IsUnoptimised && !F.hasFnAttribute(Attribute::AlwaysInline)) {
      F.addFnAttr(Attribute::NoInline);
      F.addFnAttr(Attribute::OptimizeNone);
    }
  }
  for (const char *Symbol : {"tally_fortran_begin_", "tally_fortran_begin"})
    if (Function *Begin = M.getFunction(Symbol))
      addPlaces(*Begin);
}

} // namespace tally
