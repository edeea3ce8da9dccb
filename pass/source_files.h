// Which source file a piece of IR came from.

#ifndef TALLY_PASS_SOURCE_FILES_H
#define TALLY_PASS_SOURCE_FILES_H

#include "pass/shared/filter/patterns.h"

namespace llvm {
class DIScope;
class DISubprogram;
class Function;
class Module;
} // namespace llvm

namespace llvm {
class Constant;
class DILocation;
class IRBuilderBase;
} // namespace llvm

namespace tally {

/// Scope may be null, which means the file that is being compiled.
std::string pathOf(const llvm::DIScope *Scope, const llvm::Module &M);

/// The same, as filters see it.
filter::FileName fileNameOf(const llvm::DIScope *Scope, const llvm::Module &M);

/// Whether Scope is known to be in the file that is being compiled, and not in a header.
bool isInMainFile(const llvm::DIScope *Scope, const llvm::Module &M);

NameContext contextOf(const llvm::Function &F);

/// A new tally_place_, as the C header's macros make. At may be null.
llvm::Constant *makePlace(llvm::IRBuilderBase &Builder, const llvm::DILocation *At);

} // namespace tally

#endif
