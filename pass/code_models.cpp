// See code_models.h. LLVM takes whatever has a named section for small.

#include "pass/code_models.h"

#include "pass/shared/attributes.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {

void keepProbesNearTheirData(Module &M) {
  auto Model = M.getCodeModel();
  if (!Model || (*Model != CodeModel::Medium && *Model != CodeModel::Large))
    return;
  // A section of its own still lets the linker drop what is not used.
  for (Function &F : M)
    if (*Model == CodeModel::Large && F.hasFnAttribute(attribute::Probed) && !F.hasSection())
      F.setSection((".text." + GlobalValue::dropLLVMManglingEscape(F.getName())).str());
  for (GlobalVariable &Data : M.globals()) {
    if (!Data.hasPrivateLinkage() || !Data.getName().starts_with("tally.") || Data.hasSection())
      continue;
    // Zeroes go with the other data, since the program's own may fill .bss.
    if (Data.getName().starts_with("tally.name"))
      Data.setSection(".rodata.tally.names");
    else if (!Data.isConstant())
      Data.setSection((".data." + Data.getName()).str());
  }
}

} // namespace tally
