// See patterns.h.

#include "pass/shared/filter/patterns.h"

#include "pass/shared/names/name_parts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>

namespace tally::filter {
namespace {

using llvm::StringRef;
using Words = llvm::SmallVector<StringRef>;

bool fits(const std::string &Glob, const std::string &Text) {
  return fnmatch(Glob.c_str(), Text.c_str(), 0) == 0;
}

/// The one text that Glob matches, or nothing if it has wildcards.
std::string literalOf(StringRef Glob) {
  std::string Text;
  for (size_t At = 0; At < Glob.size(); ++At) {
    if (Glob[At] == '*' || Glob[At] == '?' || (Glob[At] == '[' && Glob.substr(At) != "[]"))
      return "";
    At += Glob[At] == '\\' && At + 1 < Glob.size() ? 1 : 0;
    Text += Glob[At];
  }
  return Text;
}

/// One spelling for each type that is built in, such as "long unsigned*" for "const unsigned long
/// int *". Empty for any other, which may be a typedef for anything.
std::string builtInType(StringRef Type) {
  static constexpr StringRef Kept[] = {"void", "bool",     "char",  "short",
                                       "long", "unsigned", "float", "double"};
  static constexpr StringRef Implied[] = {"const", "volatile", "signed", "int"};
  Words All;
  llvm::SplitString(Type, All, " *&\\");
  Words Found;
  for (StringRef Word : All)
    if (llvm::is_contained(Kept, Word))
      Found.push_back(Word);
    else if (!llvm::is_contained(Implied, Word))
      return "";
  llvm::sort(Found);
  if (All.empty())
    return "";
  return (Found.empty() ? "int" : llvm::join(Found, " ")) + std::string(Type.count('*'), '*') +
         std::string(Type.count('&'), '&');
}

/// Unknown if the type has a wildcard, since that is written as a pointer is.
Result resultOf(StringRef Written) {
  std::string Spelling = builtInType(Written);
  StringRef Type = Spelling;
  if (Type.empty() || Written.count('*') != Written.count("\\*"))
    return Result::Unknown;
  if (Type.back() == '*' || Type.back() == '&')
    return Result::Pointer;
  if (Type == "void")
    return Result::Void;
  return Type.contains("float") || Type.contains("double") ? Result::Real : Result::Integer;
}

Words splitParameters(StringRef List) {
  List = List.drop_front().drop_back().trim();
  Words Each;
  if (List.empty() || List == "void")
    return Each;
  int Depth = 0;
  size_t Start = 0;
  for (size_t At = 0; At <= List.size(); ++At) {
    char Next = At < List.size() ? List[At] : ',';
    Depth += (Next == '<' || Next == '(' ? 1 : 0) - (Next == '>' || Next == ')' ? 1 : 0);
    if (Next == ',' && Depth == 0) {
      Each.push_back(List.slice(Start, At).trim());
      Start = At + 1;
    }
  }
  return Each;
}

/// Tools spell types in different ways, so only what surely differs rules an overload out.
bool mayBeSameParameters(StringRef Written, StringRef Actual) {
  if (Written.empty() || Actual.empty() || Written.back() != ')')
    return true;
  Words Wanted = splitParameters(Written);
  Words Found = splitParameters(Actual);
  for (size_t I = 0; I < Wanted.size(); ++I) {
    if (Wanted[I] == "*")
      return true;
    if (I == Found.size())
      return false;
    if (std::string Type = builtInType(Wanted[I]); !Type.empty() && Type != builtInType(Found[I]))
      return false;
  }
  return Wanted.size() == Found.size();
}

/// Without the spaces that people type and the demangler never does: "operator << (int)".
std::string tighten(StringRef Text) {
  std::string Tight;
  for (size_t At = 0; At < Text.size(); ++At) {
    StringRef Rest = Text.substr(At + 1);
    bool IsBeforeList = Rest.take_front(1) == "(" && Rest.take_front(10) != "(anonymous";
    bool IsBeforeSign = StringRef(Tight).take_back(8) == "operator" && !Rest.empty() &&
                        !llvm::isAlnum(Rest.front());
    // Score-P has no quotes, so "void?f*" is a common way to write a space.
    bool EndsType = Text[At] == '?' && !builtInType(Tight).empty() && llvm::isAlpha(Tight.front());
    if (Text[At] != ' ' || !(IsBeforeList || IsBeforeSign))
      Tight += EndsType ? ' ' : Text[At];
  }
  return Tight;
}

/// What splitName() drops of a name. Without these, "*__cxx11::*" would match everything.
std::vector<std::string> hiddenPartsOf(StringRef Name) {
  Name = Name.split('(').first;
  std::vector<std::string> Found;
  for (StringRef Start : {"__cxx11::", "__1::", "[abi:", "@"})
    if (size_t At = Name.find(Start); At != StringRef::npos)
      Found.push_back(Name.slice(At, Name.find_first_of("*?:<]", At + Start.size() - 1)).str());
  return Found;
}

/// Whether a table has cut the name to fit. Variable arguments are written with dots too.
bool isCut(StringRef Name) {
  StringRef Tail = Name.split("...").second;
  return !Tail.empty() && Tail.front() != ')';
}

} // namespace

FunctionPattern FunctionPattern::forName(StringRef Text) {
  FunctionPattern Pattern;
  Pattern.Mark = replaced(takeMark(Text), "\\", "");
  std::string Tight = tighten(withOneWordForAnonymous(replaced(Text, " :: ", "::")));
  NameParts Parts = splitName(Tight);
  std::string Returns = Parts.Returns.str();
  StringRef Name = Parts.Whole;
  // In "char *f()", the asterisk stands by the name but belongs to the type.
  while (!Returns.empty() && (Name.consume_front("\\*") || Name.consume_front("&")))
    Returns += "\\*";
  Pattern.Glob = plainName(Name);
  Pattern.Literal = literalOf(Pattern.Glob);
  Pattern.Verbatim = withoutSpaces(replaced(Text, "\\", ""));
  Pattern.FortranGlobs = fortranReadingsOf(Pattern.Glob);
  Pattern.Parameters = Parts.Parameters.str();
  if (Pattern.Literal.empty())
    Pattern.HiddenParts = hiddenPartsOf(StringRef(Tight).substr(Parts.Returns.size()));
  // Overloads cannot differ in their results alone.
  if (Pattern.Literal.empty() && (Name.take_front(1) != "*" || Name == "*"))
    Pattern.Returns = resultOf(Returns);
  return Pattern;
}

FunctionPattern FunctionPattern::forSymbol(StringRef Text) {
  FunctionPattern Pattern;
  Pattern.Glob = Text.str();
  Pattern.Literal = literalOf(Text);
  Pattern.FortranGlobs = fortranReadingsOf(Text);
  Pattern.IsForSymbol = true;
  return Pattern;
}

FunctionPattern FunctionPattern::forEither(StringRef Text) {
  if (Text.starts_with("_Z") || Text.starts_with("_Q"))
    return forSymbol(Text);
  // These are names that were copied from a report. A bare "operator*" may mean any operator.
  std::string Escaped = Text.str();
  for (std::string After : {"(", "=", " {"})
    Escaped = replaced(Escaped, "operator*" + After, "operator\\*" + After);
  return forName(Escaped);
}

std::vector<std::string> FunctionPattern::keys() const {
  if (Literal.empty() || isCut(Verbatim))
    return {};
  std::vector<std::string> Keys;
  for (const std::string &Reading : FortranGlobs)
    Keys.push_back(literalOf(Reading));
  if (std::string Key = StringRef(Verbatim).lower(); !Key.empty() && Key != Keys.front())
    Keys.push_back(Key);
  return Keys;
}

bool FunctionPattern::matchesSpelling(const Spelling &Name) const {
  // The source has no such words, so "*any*" must not find the one nor "*am*" the other.
  for (StringRef Word : {"{anonymous", "{lambda"})
    if (StringRef(Name.Plain).contains(Word) && !StringRef(Glob).contains(Word.drop_front()))
      return false;
  return fits(Glob, Name.Plain) || (StringRef(Glob).contains('<') && fits(Glob, Name.Whole));
}

bool FunctionPattern::matchesFortran(const FunctionName &Function) const {
  for (const Spelling &Name : Function.Spellings)
    for (const std::string &Reading : FortranGlobs)
      if (fits(Reading, StringRef(Name.Plain).lower()))
        return true;
  return false;
}

bool FunctionPattern::matches(const FunctionName &Function) const {
  if (!Mark.empty() && !fitsMark(Function.Printed.front(), Mark))
    return false;
  if (Literal == Function.Symbol || llvm::is_contained(Function.Printed, Verbatim))
    return true;
  if (isCut(Verbatim)) {
    std::pair<StringRef, StringRef> Ends = StringRef(Verbatim).split("...");
    return llvm::any_of(Function.Printed, [&](StringRef Name) {
      return Name.consume_front(Ends.first) && Name.ends_with(Ends.second);
    });
  }
  bool HasName = Function.IsFortran && matchesFortran(Function);
  if (IsForSymbol)
    return HasName || fits(Glob, Function.Symbol);
  HasName = HasName || llvm::any_of(Function.Spellings,
                                    [&](const Spelling &Name) { return matchesSpelling(Name); });
  bool HasResult = Returns == Result::Unknown || Function.Returns == Result::Unknown ||
                   Returns == Function.Returns;
  auto IsInName = [&](StringRef Part) { return StringRef(Function.Written).contains(Part); };
  return HasName && HasResult && llvm::all_of(HiddenParts, IsInName) &&
         mayBeSameParameters(Parameters, Function.Parameters);
}

FilePattern::FilePattern(StringRef Text, Against Part)
    : Glob(llvm::sys::path::remove_leading_dotslash(Text)), Part(Part) {
  if (Part == EndOfPath && Text.take_back(1) == "/")
    Glob += '*';
}

bool FilePattern::matches(const FileName &File) const {
  if (Part == BaseName)
    return fits(Glob, llvm::sys::path::filename(File.Absolute).str());
  return fits(Glob, File.Absolute) ||
         fits(Glob, llvm::sys::path::remove_leading_dotslash(File.AsCompiled).str()) ||
         (Part == EndOfPath && fits("*/" + Glob, File.Absolute));
}

} // namespace tally::filter
