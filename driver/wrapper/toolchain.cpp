// Finds the toolchain. Tally's files are relative to the wrapper, so that the tree can move.

#include "driver/wrapper/toolchain.h"

#include "driver/llvm_versions.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tally::wrapper {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool Toolchain::isLld(const std::string &Linker) const {
  if (Lld.empty())
    return false;
  if (path::has_parent_path(Linker))
    return fs::equivalent(Linker, Lld);
  // Clang looks for a bare name in its own folder first.
  llvm::StringRef Name = Linker;
  Name.consume_front("ld.");
  return Name == "lld" || Name == "lld-" + LlvmVersion;
}

Toolchain findToolchain(Language Driver) {
  const std::string Wrapper = fs::getMainExecutable("", nullptr);
  const std::string Prefix = path::parent_path(path::parent_path(Wrapper)).str();
  const std::string Lld = TALLY_LLVM_BIN "/ld.lld";

  Toolchain Tools;
  Tools.Driver = Driver;
  Tools.LlvmVersion = std::to_string(LLVM_VERSION_MAJOR);
  Tools.Clang = Driver == Language::Cxx ? TALLY_LLVM_BIN "/clang++" : TALLY_LLVM_BIN "/clang";
  if (Driver == Language::Fortran)
    Tools.Clang = TALLY_FLANG;
  Tools.Lld = LldLoadsPlugins && fs::can_execute(Lld) ? Lld : "";
  Tools.Scanner = TALLY_LLVM_BIN "/clang-scan-deps";
  Tools.LibDir = Prefix + "/lib";
  Tools.IncludeDir = Prefix + "/include";
  return Tools;
}

} // namespace tally::wrapper
