// Errors and warnings as values, and the one way in which the tally command prints them.

#ifndef TALLY_DRIVER_SUPPORT_PROBLEM_H
#define TALLY_DRIVER_SUPPORT_PROBLEM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>

namespace tally {

struct Problem {
  std::string What;   // what went wrong, and why
  std::string Advice; // what to do about it; may be empty
};

llvm::Error fail(const llvm::Twine &What, const llvm::Twine &Advice = "");
Problem takeProblem(llvm::Error Failure);

void printError(const Problem &Failure);
void printWarning(const Problem &Failure);
void printNote(llvm::StringRef Text);

/// "did you mean 'x'? " if Typed could be a slip for one of Choices, and else nothing.
std::string suggestionFor(llvm::StringRef Typed, llvm::ArrayRef<llvm::StringRef> Choices);

} // namespace tally

#endif
