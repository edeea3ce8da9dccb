// The full name that people are shown for a function. It is the demangled symbol, except that a
// lambda or an OpenMP construct is named by its line, and an external procedure of Fortran has no
// underscore.

#ifndef TALLY_PASS_SHARED_NAMES_SHOWN_NAMES_H
#define TALLY_PASS_SHARED_NAMES_SHOWN_NAMES_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace tally {

/// What a name depends on, beyond the symbol.
struct NameContext {
  bool IsFortran = false;
  uint32_t Line = 0; // of the definition, or 0 if that is unknown
  /// The lines of the name's closuresInArguments(), or 0 for some, with commas between them.
  llvm::StringRef LambdaLines = {};
};

NameContext contextOf(llvm::StringRef File, uint32_t Line, llvm::StringRef LambdaLines);

/// A quick test, which is true of every symbol that has a lambda anywhere in it.
bool mayHoldLambda(llvm::StringRef Symbol);

/// Whether it is a member of a lambda's own class.
bool isLambda(llvm::StringRef Symbol);

/// "main::{lambda:12}::operator()(int) const" for "main::$_0::operator()(int) const". The lambdas
/// around that one, whose lines are unknown, become "{lambda}".
std::string withLambdaAt(llvm::StringRef Demangled, uint32_t Line);

/// "std::sort<main::{lambda:12}>()" for "std::sort<main::$_0>()"; see NameContext::LambdaLines.
std::string withArgumentsAt(llvm::StringRef Demangled, llvm::StringRef LambdaLines);

/// Without the numbers of its lambdas, which change when one is added to the source.
std::string withoutLambdaNumbers(llvm::StringRef Demangled);

std::string shownName(llvm::StringRef Symbol, NameContext Context);

} // namespace tally

#endif
