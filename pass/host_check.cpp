// Refuses a compiler or linker of another LLVM as it loads the plugin, which would else crash it or
// get an error about versions of an interface.

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Signals.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

// The loader binds data before any check can run. Of the plugin's, Clang 14, which is plain `clang`
// on Debian 12, lacks only this class's vtable, so the plugin brings its own.
#if LLVM_VERSION_MAJOR >= 19
void llvm::support::detail::format_adapter::anchor() {}
#endif

namespace tally {
namespace {

/// From the name of the shared LLVM, as in libLLVM-14.so.1 and libLLVM.so.19.1. Otherwise 0.
long versionOfHost() {
  Dl_info Library;
  if (dladdr(reinterpret_cast<void *>(&llvm::sys::RunInterruptHandlers), &Library) == 0)
    return 0;
  const char *Slash = std::strrchr(Library.dli_fname, '/');
  const char *Name = Slash ? Slash + 1 : Library.dli_fname;
  if (std::strstr(Name, "libLLVM") != Name)
    return 0;
  return std::strtol(Name + std::strcspn(Name, "0123456789"), nullptr, 10);
}

/// Before the plugin's other constructors, which already rely on the layout of LLVM's classes.
[[gnu::constructor(101)]] void checkHost() {
  const long Host = versionOfHost();
  if (Host == 0 || Host == LLVM_VERSION_MAJOR)
    return;
  std::fprintf(stderr,
               "tally: error: this compiler is of LLVM %ld, and Tally's plugin is for LLVM %d\n"
               "tally: note: install clang-%d and compile with that, or build Tally with "
               "-DTALLY_LLVM_VERSION=%ld\n",
               Host, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR, Host);
  // Removes the output that has been begun.
  llvm::sys::RunInterruptHandlers();
  std::_Exit(EXIT_FAILURE);
}

} // namespace
} // namespace tally
