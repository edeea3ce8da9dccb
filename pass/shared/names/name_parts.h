// Takes a function's demangled name apart. Reports and filters share it, so that the name in a
// report is the name to filter by.

#ifndef TALLY_PASS_SHARED_NAMES_NAME_PARTS_H
#define TALLY_PASS_SHARED_NAMES_NAME_PARTS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace tally {

/// Of "void ns::Box<int>::put<char>(char) const". The references point into that name.
struct NameParts {
  llvm::StringRef Returns;    // "void"
  std::string Short;          // "ns::Box<>::put<>"
  std::string Whole;          // "ns::Box<int>::put<char>"
  llvm::StringRef Parameters; // "(char)"
  /// The scopes of the name that are lambdas' classes, outermost first: "$_0", "'lambda'(int)".
  llvm::SmallVector<llvm::StringRef, 2> Closures = {};
};

NameParts splitName(llvm::StringRef Name);

/// The classes in Name's template arguments, parameters and result that may be lambdas', in order.
llvm::SmallVector<llvm::StringRef> closuresInArguments(llvm::StringRef Name);
/// "ns::f(int)::$_0" for the "$_0" that is a part of Name.
llvm::StringRef withItsScopes(llvm::StringRef Name, llvm::StringRef Closure);

/// NameParts::Short, in which a lambda's call operator is just the lambda. The instance of a
/// template for a lambda is followed by it: "std::sort<> {main::{lambda:12}}".
std::string shortenName(llvm::StringRef Name);

/// Takes off the mark by which reports tell alike names apart: "int,long" in "add {int,long}".
llvm::StringRef takeMark(llvm::StringRef &Shown);
/// Whether a function may have got that mark. Files and ranks, which names do not hold, fit all.
bool fitsMark(llvm::StringRef FullName, llvm::StringRef Mark);

std::string replaced(llvm::StringRef Text, llvm::StringRef Old, llvm::StringRef New);
std::string withoutSpaces(llvm::StringRef Text);
/// A short name as filters compare it: "ns::Box::put".
std::string plainName(llvm::StringRef Short);

} // namespace tally

#endif
