// See name_parts.h.

#include "pass/shared/names/name_parts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace tally {
namespace {

using llvm::StringRef;

bool isWordCharacter(char Character) { return llvm::isAlnum(Character) || Character == '_'; }

/// Takes off the bracketed group that Rest starts with.
StringRef takeGroup(StringRef &Rest) {
  StringRef Start = Rest;
  int Depth = 0;
  int Parentheses = 0; // within these, < and > may be comparisons
  do {
    Rest.consume_front("->");
    char Next = Rest.empty() ? '\0' : Rest.front();
    Parentheses += Next == '(' ? 1 : 0;
    Parentheses -= Next == ')' ? 1 : 0;
    Depth += Next == '<' && Parentheses == 0 ? 1 : 0;
    Depth -= Next == '>' && Parentheses == 0 ? 1 : 0;
    Rest = Rest.substr(1);
  } while (!Rest.empty() && (Depth > 0 || Parentheses > 0));
  return Start.drop_back(Rest.size());
}

/// Takes off what follows the word "operator", whose brackets and spaces are part of the name.
StringRef takeOperator(StringRef &Rest) {
  StringRef Start = Rest;
  for (StringRef Sign : {"()", "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">"})
    if (StringRef After = Start; After.consume_front(Sign)) {
      // In "operator<<int>", the second < opens the template arguments.
      if (Sign == "<<" && !After.empty() && !StringRef("(<[").contains(After.front()))
        continue;
      Rest = After;
      return Sign;
    }
  Rest = Rest.drop_until([](char Next) { return Next == '(' || Next == '<'; });
  return Start.drop_back(Rest.size());
}

void skipQualifiers(StringRef &Rest) {
  while (Rest.consume_front(" const") || Rest.consume_front(" volatile") ||
         Rest.consume_front(" &&") || Rest.consume_front(" &")) {
  }
}

/// Takes off what no short name shows: an anonymous or inline namespace, an ABI tag, or the C++20
/// module in "geo::area@shapes.core:part".
bool skipHidden(StringRef &Rest) {
  if (Rest.consume_front("[abi:")) {
    Rest = Rest.split(']').second;
    return true;
  }
  if (Rest.consume_front("@")) {
    auto IsInModuleName = [](char Next) { return isWordCharacter(Next) || Next == '.'; };
    Rest = Rest.drop_while(IsInModuleName);
    if (!Rest.starts_with("::") && Rest.consume_front(":"))
      Rest = Rest.drop_while(IsInModuleName);
    return true;
  }
  return Rest.consume_front("(anonymous namespace)::") || Rest.consume_front("__cxx11::") ||
         Rest.consume_front("__1::");
}

/// Takes off the class of a lambda, if Rest starts with one, and returns its short name.
StringRef takeClosure(StringRef &Rest) {
  StringRef Start = Rest;
  // GNU's demangler writes "{lambda(int)#2}".
  if (Rest.starts_with("{lambda(")) {
    takeGroup(Rest = Rest.drop_until([](char Next) { return Next == '('; }));
    Rest = Rest.split('}').second;
    return "{lambda}";
  }
  if (Rest.consume_front("'lambda")) {
    Rest = Rest.split('\'').second;
    StringRef Name = Start.drop_back(Rest.size());
    if (Rest.starts_with("<"))
      takeGroup(Rest);
    if (Rest.starts_with("("))
      takeGroup(Rest);
    return Name;
  }
  // Clang numbers all local classes without names so, but only lambdas have these members.
  if (StringRef After = Start; After.consume_front("$_")) {
    After = After.drop_while(llvm::isDigit);
    for (StringRef Member : {"::operator()", "::operator ", "::__invoke", "::~$_", "::$_"})
      if (After.starts_with(Member))
        Rest = After;
  }
  return Start.drop_back(Rest.size());
}

} // namespace

NameParts splitName(StringRef Name) {
  NameParts Parts;
  auto Add = [&](StringRef Text) {
    Parts.Short += Text;
    Parts.Whole += Text;
  };
  bool IsPhrase = Name.contains(" thunk to ") || Name.contains(" function for ");
  for (StringRef Rest = Name; !Rest.empty();) {
    if (skipHidden(Rest))
      continue;
    StringRef Start = Rest;
    if (StringRef Closure = takeClosure(Rest); !Closure.empty()) {
      Add(Closure);
      Parts.Closures.push_back(Start.drop_back(Rest.size()));
    } else if (Rest.consume_front("decltype(") || Rest.consume_front("decltype (")) {
      Rest = Name.take_back(Rest.size() + 1);
      takeGroup(Rest);
    } else if (Parts.Short.empty() && Rest.consume_front("(*")) {
      // A function that returns a pointer to a function has its name within that type.
      skipQualifiers(Rest);
      Rest = Rest.ltrim("*& ");
    } else if (Rest.front() == '<') {
      Parts.Whole += takeGroup(Rest);
      Parts.Short += "<>";
    } else if (Rest.front() == '(') {
      StringRef Group = takeGroup(Rest);
      skipQualifiers(Rest);
      // Only the function that holds a local class or lambda has more of the name after it.
      if (Rest.take_front(2) != "::") {
        Parts.Parameters = Group;
        break;
      }
    } else if (Rest.consume_front(" ")) {
      // So far it was a return type, unless it is a phrase such as "non-virtual thunk to".
      if (IsPhrase)
        Add(" ");
      else
        Parts = {Name.drop_back(Rest.size() + 1), "", "", ""};
    } else {
      StringRef Word =
          isWordCharacter(Rest.front()) ? Rest.take_while(isWordCharacter) : Rest.take_front();
      Rest = Rest.drop_front(Word.size());
      Add(Word);
      if (Word == "operator")
        Add(takeOperator(Rest));
    }
  }
  if (Parts.Short.empty())
    Parts.Short = Parts.Whole = Name.str();
  return Parts;
}

llvm::SmallVector<StringRef> closuresInArguments(StringRef Name) {
  constexpr size_t Most = 64;
  NameParts Parts = splitName(Name);
  llvm::SmallVector<StringRef> Found;
  for (StringRef Rest = Name; Found.size() < Most;) {
    StringRef Start = Rest = Rest.substr(Rest.find_first_of("$'"));
    if (Rest.empty())
      break;
    if (Rest.consume_front("$_"))
      Rest = Rest.drop_while(llvm::isDigit);
    else if (takeClosure(Rest).empty())
      Start = Rest = Rest.drop_front();
    auto IsThis = [&](StringRef Own) { return Own.data() == Start.data(); };
    if (Start.size() != Rest.size() && llvm::none_of(Parts.Closures, IsThis))
      Found.push_back(Start.drop_back(Rest.size()));
  }
  return Found;
}

StringRef withItsScopes(StringRef Name, StringRef Closure) {
  size_t Start = Closure.begin() - Name.begin();
  for (int Depth = 0; Start != 0; --Start) {
    char Last = Name[Start - 1];
    Depth += StringRef(">)").contains(Last) ? 1 : 0;
    Depth -= StringRef("<(").contains(Last) ? 1 : 0;
    StringRef Rest = Name.substr(Start - 1);
    skipQualifiers(Rest);
    if (Depth < 0 || (Depth == 0 && Last == ' ' && !Rest.starts_with("::")))
      break;
  }
  return Name.slice(Start, Closure.end() - Name.begin());
}

std::string shortenName(StringRef Name) {
  auto Shorten = [](const NameParts &Parts) {
    return replaced(replaced(Parts.Short, "}::operator()<>", "}"), "}::operator()", "}");
  };
  NameParts Parts = splitName(Name);
  StringRef Whole = Parts.Whole;
  size_t Lambda = Whole.rfind("{lambda:");
  if (Lambda == StringRef::npos || StringRef(Parts.Short).contains("{lambda"))
    return Shorten(Parts);
  StringRef Closure = Whole.slice(Lambda, Whole.find('}', Lambda) + 1);
  return Shorten(Parts) + " {" + Shorten(splitName(withItsScopes(Whole, Closure))) + "}";
}

StringRef takeMark(StringRef &Shown) {
  auto [Name, Mark] = Shown.rsplit(" {");
  // After a type and a space, a name itself may begin with a lambda.
  if (!Mark.consume_back("}") || Mark.contains('}') || Mark.starts_with("lambda"))
    return "";
  Shown = Name.rtrim();
  return Mark;
}

bool fitsMark(StringRef FullName, StringRef Mark) {
  return llvm::all_of(llvm::split(Mark.split('#').first, ','), [&](StringRef Word) {
    if (Word == "non-const")
      return !FullName.ends_with("const");
    return Word.contains('.') || FullName.contains(Word) ||
           (Word == "void" && FullName.contains("()"));
  });
}

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return llvm::join(llvm::split(Text, Old), New);
}

std::string withoutSpaces(StringRef Text) { return replaced(Text, " ", ""); }

std::string plainName(StringRef Short) { return withoutSpaces(replaced(Short, "<>", "")); }

} // namespace tally
