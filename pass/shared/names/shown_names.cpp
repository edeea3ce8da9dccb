// See shown_names.h.

#include "pass/shared/names/shown_names.h"

#include "pass/shared/names/demangle.h"
#include "pass/shared/names/name_parts.h"
#include "pass/shared/names/openmp_names.h"
#include "rt/format/fortran_names.h"

#include "llvm/ADT/StringExtras.h"

namespace tally {

using llvm::StringRef;

namespace {

std::string nameOfFunction(StringRef Symbol, NameContext Context) {
  if (std::optional<Outlined> Part = outlinedPartOf(Symbol)) {
    std::string Owner = nameOfFunction(Part->Owner, {Context.IsFortran, 0});
    return Owner + (Owner.empty() ? "[" : " [") + Part->What.str() +
           (Context.Line != 0 ? ":" + std::to_string(Context.Line) : "") + "]";
  }
  if (size_t Mark = findExternalMark(Symbol); Context.IsFortran && Mark != StringRef::npos)
    return Symbol.str().erase(Mark, 1);
  std::string Name = demangle(Symbol);
  if (!mayHoldLambda(Symbol) || Name == Symbol)
    return Name;
  return withLambdaAt(withArgumentsAt(Name, Context.LambdaLines), Context.Line);
}

} // namespace

NameContext contextOf(StringRef File, uint32_t Line, StringRef LambdaLines) {
  return {isFortranSource(File), Line, LambdaLines};
}

bool mayHoldLambda(StringRef Symbol) {
  return Symbol.starts_with("_Z") && (Symbol.contains("$_") || Symbol.contains("Ul"));
}

bool isLambda(StringRef Symbol) {
  std::string Name = mayHoldLambda(Symbol) ? demangle(Symbol) : "";
  // Only such a member's name takes the line that it is given.
  return withLambdaAt(Name, 1) != withLambdaAt(Name, 0);
}

std::string withLambdaAt(StringRef Demangled, uint32_t Line) {
  NameParts Parts = splitName(Demangled);
  std::string Name;
  StringRef Rest = Demangled;
  for (StringRef Closure : Parts.Closures) {
    Name += Rest.take_front(Closure.begin() - Rest.begin());
    Rest = Rest.drop_front(Closure.end() - Rest.begin());
    // The line is not the lambda's if the function belongs to a class inside it.
    bool IsOwnMember = Closure.end() == Parts.Closures.back().end() &&
                       (Rest.starts_with("::operator ") ||
                        StringRef(splitName(Rest.substr(2)).Short).count("::") == 0);
    Name += IsOwnMember && Line != 0 ? "{lambda:" + std::to_string(Line) + "}" : "{lambda}";
    for (const char *Special : {"::~", "::"})
      if (Rest.consume_front((Special + Closure).str() + "("))
        return Name + Special + "{lambda}(" + Rest.str();
  }
  return Name + Rest.str();
}

std::string withArgumentsAt(StringRef Demangled, StringRef LambdaLines) {
  if (LambdaLines.empty())
    return Demangled.str();
  std::string Name;
  StringRef Rest = Demangled;
  for (StringRef Closure : closuresInArguments(Demangled)) {
    auto [Text, Later] = LambdaLines.split(',');
    LambdaLines = Later;
    if (uint32_t Line = 0; llvm::to_integer(Text, Line, 10) && Line != 0) {
      Name += Rest.take_front(Closure.begin() - Rest.begin());
      Name += "{lambda:" + std::to_string(Line) + "}";
      Rest = Rest.drop_front(Closure.end() - Rest.begin());
    }
  }
  return Name + Rest.str();
}

std::string withoutLambdaNumbers(StringRef Demangled) {
  std::string Name;
  for (char Next : Demangled)
    if (StringRef SoFar = Name;
        !llvm::isDigit(Next) || !(SoFar.ends_with("$_") || SoFar.ends_with("'lambda")))
      Name += Next;
  return Name;
}

std::string shownName(StringRef Symbol, NameContext Context) {
  bool IsStub = Symbol.consume_back("@plt");
  return nameOfFunction(Symbol, Context) + (IsStub ? "@plt" : "");
}

} // namespace tally
