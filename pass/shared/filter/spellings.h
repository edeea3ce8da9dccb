// The ways in which compilers, other tools and Tally itself spell the name of one function. A
// filter that was written for any of them must find it.

#ifndef TALLY_PASS_SHARED_FILTER_SPELLINGS_H
#define TALLY_PASS_SHARED_FILTER_SPELLINGS_H

#include "pass/shared/names/shown_names.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace tally::filter {

/// As much of a return type as IR shows; symbols seldom hold it.
enum class Result : uint8_t { Unknown, Void, Integer, Real, Pointer, Other };

/// A name with its scopes, and without spaces, result or parameters.
struct Spelling {
  std::string Plain; // without template arguments
  std::string Whole; // with them
};

/// A function, in the forms that patterns are compared with.
struct FunctionName {
  explicit FunctionName(llvm::StringRef Symbol, Result Returns = Result::Unknown,
                        NameContext Context = {});

  /// In lower case, every text by which a pattern without wildcards can match.
  std::vector<std::string> keys() const;

  std::string Symbol;
  std::vector<Spelling> Spellings;
  std::vector<std::string> Printed; // in full and in short, without spaces
  std::string Written;              // the demangled name between its result and its parameters
  std::string Parameters;           // empty in C
  Result Returns;
  bool IsFortran;
};

/// The first spelling's plain name, such as "std::vector::size", at less cost.
std::string plainNameOf(llvm::StringRef Symbol);

/// With GCC's "{anonymous}" for an anonymous namespace, as that has no brackets to be mistaken for
/// parameters.
std::string withOneWordForAnonymous(llvm::StringRef Text);

/// What a pattern may mean in Fortran, in lower case and with "::" between the scopes. It takes
/// "SHAPES::AREA", and the symbols of GNU's, Intel's, Cray's and IBM's compilers.
std::vector<std::string> fortranReadingsOf(llvm::StringRef Glob);

} // namespace tally::filter

#endif
