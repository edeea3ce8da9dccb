// All that differs between the versions of LLVM that the plugin builds with.

#ifndef TALLY_PASS_LLVM_VERSIONS_H
#define TALLY_PASS_LLVM_VERSIONS_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR != 19
#error "Tally's plugin needs LLVM 19"
#endif

#include "llvm/Passes/PassPlugin.h"

#endif
