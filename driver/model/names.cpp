// Caches demangled names, and shortens them.

#include "driver/model/names.h"

#include "driver/model/demangle.h"

#include "llvm/ADT/StringExtras.h"

namespace tally::model {
namespace {

using llvm::StringRef;

/// Past this much demangled text, which no real program comes near, symbols stay as they are.
constexpr size_t MaxBytesOfNames = size_t{1} << 30;

bool isWordCharacter(char Character) { return llvm::isAlnum(Character) || Character == '_'; }

/// Takes off the bracketed group that Rest starts with.
void skipGroup(StringRef &Rest) {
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

} // namespace

std::string shortenName(StringRef Name) {
  std::string Short;
  for (StringRef Rest = Name; !Rest.empty();) {
    if (Rest.consume_front("(anonymous namespace)::") || Rest.consume_front("__cxx11::") ||
        Rest.consume_front("__1::"))
      continue;
    if (Rest.consume_front("[abi:")) {
      Rest = Rest.split(']').second;
    } else if (Rest.consume_front("decltype(") || Rest.consume_front("decltype (")) {
      Rest = Name.take_back(Rest.size() + 1);
      skipGroup(Rest);
    } else if (Short.empty() && Rest.consume_front("(*")) {
      // A function that returns a pointer to a function has its name within that type.
      skipQualifiers(Rest);
      Rest = Rest.ltrim("*& ");
    } else if (Rest.front() == '<') {
      skipGroup(Rest);
      Short += "<>";
    } else if (Rest.front() == '(') {
      skipGroup(Rest);
      skipQualifiers(Rest);
      // Only the function that holds a local class or lambda has more of the name after it.
      if (Rest.take_front(2) != "::")
        break;
    } else if (Rest.consume_front(" ")) {
      // So far it was a return type, unless it is a phrase such as "non-virtual thunk to".
      bool IsPhrase = Name.contains(" thunk to ") || Name.contains(" function for ");
      Short = IsPhrase ? Short + " " : "";
    } else {
      StringRef Word =
          isWordCharacter(Rest.front()) ? Rest.take_while(isWordCharacter) : Rest.take_front();
      Rest = Rest.drop_front(Word.size());
      Short += Word;
      if (Word == "operator")
        Short += takeOperator(Rest);
    }
  }
  return Short.empty() ? Name.str() : Short;
}

StringRef Names::full(FunctionId Id) {
  StringRef Symbol = symbol(Id);
  auto [Entry, IsNew] = Full.try_emplace(Symbol.data(), Symbol);
  if (IsNew && Memory.getBytesAllocated() < MaxBytesOfNames)
    if (std::string Name = demangle(Symbol); Name != Symbol)
      Entry->second = StringRef(Name).copy(Memory);
  return Entry->second;
}

StringRef Names::brief(FunctionId Id) {
  StringRef Symbol = symbol(Id);
  auto [Entry, IsNew] = Brief.try_emplace(Symbol.data(), Symbol);
  if (IsNew && full(Id).data() != Symbol.data())
    Entry->second = StringRef(shortenName(full(Id))).copy(Memory);
  return Entry->second;
}

StringRef Names::ration(StringRef Text) {
  if (Text.size() <= LongNameBytes)
    return Text;
  if (Text.size() <= AllowanceLeft) {
    AllowanceLeft -= Text.size();
    return Text;
  }
  auto [Entry, IsNew] = Cut.try_emplace(Text.data());
  if (IsNew)
    Entry->second = StringRef(Text.take_front(LongNameBytes).str() + "...").copy(Memory);
  return Entry->second;
}

} // namespace tally::model
