// What one entry of a filter matches.
//
// A pattern is compared with a function's name alone, so "std::*" leaves f(std::string) in.
// Types count only where the pattern spells them out, and then only to tell functions apart.

#ifndef TALLY_PASS_SHARED_FILTER_PATTERNS_H
#define TALLY_PASS_SHARED_FILTER_PATTERNS_H

#include "pass/shared/filter/spellings.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace tally::filter {

struct FileName {
  std::string Absolute;
  std::string AsCompiled;
};

class FunctionPattern {
public:
  /// Text is for fnmatch(), and may have a return type and parameters around the name.
  static FunctionPattern forName(llvm::StringRef Text);
  static FunctionPattern forSymbol(llvm::StringRef Text);
  /// What a user types on a command line: a symbol if it starts as those of C++ or Flang do, or
  /// else a name.
  static FunctionPattern forEither(llvm::StringRef Text);

  bool matches(const FunctionName &Function) const;
  /// A function that matches has one of these among its own keys. Empty if there are wildcards.
  std::vector<std::string> keys() const;

private:
  bool matchesSpelling(const Spelling &Name) const;
  bool matchesFortran(const FunctionName &Function) const;

  std::string Glob;
  std::string Literal;  // the one text that Glob matches, if it has no wildcards
  std::string Verbatim; // all of the pattern, for comparing with a name that Tally prints
  std::vector<std::string> FortranGlobs;
  std::vector<std::string> HiddenParts; // that Glob has lost, and a function must have
  std::string Parameters;
  std::string Mark; // see takeMark()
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
