// All that differs between the versions of LLVM that the plugin builds with.

#ifndef TALLY_PASS_LLVM_VERSIONS_H
#define TALLY_PASS_LLVM_VERSIONS_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR != 19
#error "Tally's plugin needs LLVM 19"
#endif

#include "llvm/IR/Attributes.h"
#include "llvm/Passes/PassPlugin.h"

namespace tally {

/// Probes write to memory, and may not be moved, merged or dropped as pure code may.
template <typename FunctionOrCall> void dropStaleAttributes(FunctionOrCall &Target) {
  using llvm::Attribute;
  for (auto Kind : {Attribute::Memory, Attribute::NoSync, Attribute::Speculatable})
    Target.removeFnAttr(Kind);
}

} // namespace tally

#endif
