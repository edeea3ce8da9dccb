// See source_files.h.

#include "pass/source_files.h"

#include "pass/shared/attributes.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tally {
namespace {

std::string absolute(StringRef Written) {
  SmallString<128> Path(Written);
  sys::fs::make_absolute(Path);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

} // namespace

std::string pathOf(const DIScope *Scope, const Module &M) {
  if (!Scope || Scope->getFilename().empty())
    return M.getSourceFileName();
  SmallString<128> Path;
  if (sys::path::is_relative(Scope->getFilename()))
    Path = Scope->getDirectory();
  sys::path::append(Path, Scope->getFilename());
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

filter::FileName fileNameOf(const DIScope *Scope, const Module &M) {
  // Debug info has paths from the working folder, however the command spelt them.
  bool IsHeader = Scope && !isInMainFile(Scope, M);
  return {absolute(pathOf(Scope, M)),
          IsHeader ? Scope->getFilename().str() : M.getSourceFileName()};
}

NameContext contextOf(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  if (!Source)
    return {};
  // The unit's name serves a procedure from an included file, whose own may end in anything.
  const DICompileUnit *Unit = Source->getUnit();
  return contextOf(Unit ? Unit->getFilename() : Source->getFilename(), Source->getLine(),
                   F.getFnAttribute(attribute::LambdaLines).getValueAsString());
}

bool isInMainFile(const DIScope *Scope, const Module &M) {
  return Scope &&
         sys::path::filename(Scope->getFilename()) == sys::path::filename(M.getSourceFileName());
}

Constant *makePlace(IRBuilderBase &Builder, const DILocation *At) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  Constant *Fields =
      ConstantStruct::getAnon({Builder.getInt64(0), Builder.getInt64(0),
                               Builder.CreateGlobalString(pathOf(At ? At->getScope() : nullptr, M)),
                               Builder.getInt32(At ? At->getLine() : 0), Builder.getInt32(0)});
  return new GlobalVariable(M, Fields->getType(), false, GlobalValue::PrivateLinkage, Fields,
                            "tally.place");
}

} // namespace tally
