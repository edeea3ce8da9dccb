// Where the compiler, the linker and Tally's own files are.

#ifndef TALLY_DRIVER_WRAPPER_TOOLCHAIN_H
#define TALLY_DRIVER_WRAPPER_TOOLCHAIN_H

#include "driver/wrapper/arguments.h"

namespace tally::wrapper {

struct Toolchain {
  Language Driver = Language::C;
  std::string LlvmVersion; ///< The major version.
  std::string Clang;
  std::string Lld; ///< The lld of Clang's version, if it is installed and can load the plugin.
  std::string LibDir;
  std::string IncludeDir;
  std::string Scanner = {}; ///< clang-scan-deps, which may not be installed.

  /// Whether the value of -fuse-ld= or --ld-path= names the one linker that can load the plugin.
  bool isLld(const std::string &Linker) const;
};

/// Finds Tally's files beside the running program, and the LLVM that they were built for.
Toolchain findToolchain(Language Driver);

} // namespace tally::wrapper

#endif
