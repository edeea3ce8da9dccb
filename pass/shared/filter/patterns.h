// What one entry of a filter matches.
//
// A pattern is compared with a function's name alone, so "std::*" leaves f(std::string) in.
// Types count only where the pattern spells them out, and then only to tell functions apart.

#ifndef TALLY_PASS_SHARED_FILTER_PATTERNS_H
#define TALLY_PASS_SHARED_FILTER_PATTERNS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tally::filter {

/// As much of a return type as IR shows; symbols seldom hold it.
enum class Result : uint8_t { Unknown, Void, Integer, Real, Pointer, Other };

/// A function, in the forms that patterns are compared with.
struct FunctionName {
  explicit FunctionName(llvm::StringRef Symbol, Result Returns = Result::Unknown);

  std::string Symbol;
  std::string Plain;      // without template arguments
  std::string Whole;      // with them
  std::string Parameters; // empty in C
  Result Returns;
};

struct FileName {
  std::string Absolute;
  std::string AsCompiled;
};

class FunctionPattern {
public:
  /// Text is for fnmatch(), and may have a return type and parameters around the name.
  static FunctionPattern forName(llvm::StringRef Text);
  static FunctionPattern forSymbol(llvm::StringRef Text);
  /// What a user types on a command line: a symbol if it starts as C++ ones do, or else a name.
  static FunctionPattern forEither(llvm::StringRef Text);

  bool matches(const FunctionName &Function) const;
  /// The one symbol, plain name or whole name that can match, or empty if there are wildcards.
  const std::string &literal() const { return Literal; }

private:
  std::string Glob;
  std::string Literal;
  std::string Parameters;
  Result Returns = Result::Unknown;
  bool IsForSymbol = false;
};

class FilePattern {
public:
  enum Against : uint8_t {
    WholePath,
    BaseName,
    EndOfPath, // from any folder down
  };
  FilePattern(llvm::StringRef Text, Against Part);

  bool matches(const FileName &File) const;

private:
  std::string Glob;
  Against Part;
};

} // namespace tally::filter

#endif
