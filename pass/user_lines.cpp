// See user_lines.h. The IR does not say which headers are the system's, so their paths must.

#include "pass/user_lines.h"

#include "pass/options.h"
#include "pass/source_files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tally {
namespace {

constexpr const char *FoldersName = "tally.system_folders";

/// These are found under any prefix, since a sysroot or a toolchain may be anywhere. The last two
/// are those of Debian's cross compilers and of each architecture's C++ headers.
constexpr StringLiteral UsualFolders[] = {
    "/usr/include/", "/usr/local/include/", "/include/c++/",       "/lib/gcc/",
    "/lib/clang/",   "/lib64/clang/",       "-linux-gnu/include/", "-linux-gnu/c++/"};

/// Like those of files, a relative path starts from the unit's folder.
std::string fullPath(StringRef Written, const DICompileUnit &Unit) {
  SmallString<128> Path(sys::path::is_relative(Written) ? Unit.getDirectory() : "");
  sys::path::append(Path, Written);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

} // namespace

void noteSystemFolders(Module &M) {
  const auto Described = find_if(M, [](const Function &F) {
    return !F.isDeclaration() && F.getSubprogram() && F.getSubprogram()->getUnit();
  });
  if (Described == M.end())
    return;
  for (const std::string &Folder : systemFolders()) {
    std::string Path = fullPath(Folder, *Described->getSubprogram()->getUnit()) + "/";
    M.getOrInsertNamedMetadata(FoldersName)
        ->addOperand(MDNode::get(M.getContext(), MDString::get(M.getContext(), Path)));
  }
}

UserLines::UserLines(const Module &M) : M(M) {
  if (const NamedMDNode *Noted = M.getNamedMetadata(FoldersName))
    for (const MDNode *Folder : Noted->operands())
      Folders.push_back(cast<MDString>(Folder->getOperand(0))->getString().str());
}

bool UserLines::isInSystemHeader(const DILocation &Place) {
  const auto [Known, IsNew] = IsSystemHeader.try_emplace(Place.getFile(), false);
  const DICompileUnit *Unit = Place.getScope()->getSubprogram()->getUnit();
  if (!IsNew || !Unit)
    return Known->second;
  const std::string Path = pathOf(Place.getScope(), M);
  const auto Has = [&](StringRef Folder) { return StringRef(Path).contains(Folder); };
  const auto IsUnder = [&](StringRef Folder) { return StringRef(Path).starts_with(Folder); };
  Known->second =
      Path != pathOf(Unit, M) && (any_of(UsualFolders, Has) || any_of(Folders, IsUnder));
  return Known->second;
}

const DILocation *UserLines::find(const DILocation *Place) {
  while (Place && Place->getInlinedAt() && isInSystemHeader(*Place))
    Place = Place->getInlinedAt();
  return Place;
}

} // namespace tally
