// See short_name.h. The grammar is that of the Itanium C++ ABI, without its expressions.

#include "rt/calls/short_name.h"

#include "rt/calls/functions.h"
#include "rt/format/fortran_names.h"

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

bool isDigit(char Char) { return Char >= '0' && Char <= '9'; }
bool isLower(char Char) { return Char >= 'a' && Char <= 'z'; }

class Shortener {
public:
  Shortener(std::string_view Symbol, uint32_t Line, ShortName &Out)
      : Rest(Symbol), Line(Line), Out(Out) {}

  bool run() {
    if (!take("_Z"sv))
      return false;
    // What is local to a function comes after that function's name and parameters.
    int Enclosing = 0;
    while (take("Z"sv))
      ++Enclosing;
    for (; Enclosing > 0; --Enclosing)
      if (!addName() || !skipToEnd())
        return IsCutShort;
    IsInnermost = true;
    return addName() || IsCutShort;
  }

private:
  char peek(size_t Ahead = 0) const { return Ahead < Rest.size() ? Rest[Ahead] : '\0'; }
  void skip(size_t Count) { Rest = after(Rest, Count < Rest.size() ? Count : Rest.size()); }
  bool take(std::string_view Prefix) {
    bool IsThere = startsWith(Rest, Prefix);
    skip(IsThere ? Prefix.size() : 0);
    return IsThere;
  }
  std::string_view takeIdentifier() {
    uint64_t Size = takeNumber(Rest);
    const char *Start = Rest.data();
    skip(Size);
    return {Start, static_cast<size_t>(Rest.data() - Start)};
  }
  ShortName &nextScope() { return Out << (Out.view().empty() ? ""sv : "::"sv); }

  /// Skips one piece of a type that neither opens nor closes a list.
  void skipPiece() {
    char First = peek();
    if (isDigit(First))
      takeIdentifier();
    else if (First == 'T' || First == 'A' || (First == 'S' && !isLower(peek(1))) || take("Dv"sv))
      takeUntil(Rest, '_');
    else
      skip(First == 'S' || First == 'D' || (First == 'C' && isDigit(peek(1))) ? 2 : 1);
  }

  /// Skips the rest of a list of types, with the E that closes it.
  bool skipToEnd(int Depth = 0) {
    constexpr int MostDepth = 32;
    while (!take("E"sv)) {
      if (Rest.empty() || Depth > MostDepth || take("X"sv) || take("Dt"sv) || take("DT"sv) ||
          take("L_Z"sv))
        return false;
      bool IsStaticFunction = Rest.data()[-1] == 'Z' && isDigit(peek(1));
      bool IsValue = !IsStaticFunction && take("L"sv);
      bool IsLambda = take("Ul"sv);
      if (IsLambda || take("I"sv) || take("N"sv) || take("J"sv) || take("F"sv) || take("Z"sv)) {
        if (!skipToEnd(Depth + 1))
          return false;
      } else {
        skipPiece();
      }
      if (IsValue || IsLambda)
        takeUntil(Rest, IsValue ? 'E' : '_');
    }
    return true;
  }

  bool addAbbreviation() {
    std::string_view Table =
        "St=std;Sa=std::allocator;Sb=std::basic_string;Ss=std::string;Si=std::istream;"
        "So=std::ostream;Sd=std::iostream;nw=operator new;na=operator new[];dl=operator delete;"
        "da=operator delete[];cl=operator();ix=operator[];aS=operator=;pL=operator+=;pl=operator+;"
        "mi=operator-;ml=operator*;de=operator*;dv=operator/;ls=operator<<;rs=operator>>;"
        "pp=operator++;eq=operator==;ne=operator!=;lt=operator<"sv;
    while (!Table.empty())
      if (std::string_view Row = takeUntil(Table, ';'); take(takeUntil(Row, '='))) {
        nextScope() << Row;
        return true;
      }
    return false;
  }

  /// As in reports, a lambda stands for its call operator. Returns false if the name is cut short.
  bool addLambda() {
    nextScope() << "{lambda"sv;
    if (IsInnermost && Line != 0)
      Out << ":"sv << uint64_t{Line};
    Out << "}"sv;
    Class = "{lambda}"sv;
    IsCutShort = take("cl"sv) && take("I"sv) && !skipToEnd();
    return !IsCutShort;
  }

  bool addScope() {
    // The C++20 module that a name belongs to.
    while (take("WP"sv) || take("W"sv))
      takeIdentifier();
    take("L"sv);
    if (isDigit(peek())) {
      Class = takeIdentifier();
      if (startsWith(Class, "$_"sv) &&
          (startsWith(Rest, "cl"sv) || startsWith(Rest, "8__invoke"sv)))
        return addLambda();
      nextScope() << (startsWith(Class, "_GLOBAL__N"sv) ? "(anonymous namespace)"sv : Class);
    } else if ((peek() == 'C' || peek() == 'D') && isDigit(peek(1)) && !Class.empty()) {
      nextScope() << (peek() == 'D' ? "~"sv : ""sv) << Class;
      skip(2);
    } else if (take("Ul"sv) && skipToEnd()) {
      takeUntil(Rest, '_');
      return addLambda();
    } else if (!addAbbreviation()) {
      return false;
    }
    while (take("B"sv))
      takeIdentifier();
    if (!take("I"sv))
      return true;
    Out << "<>"sv;
    // Arguments with an expression are nearly always the function's own, which end its name.
    IsCutShort = !skipToEnd();
    return !IsCutShort;
  }

  bool addName() {
    if (!take("N"sv))
      return (!startsWith(Rest, "St"sv) || addAbbreviation()) && addScope();
    while (take("V"sv) || take("K"sv) || take("R"sv) || take("O"sv)) {
    }
    while (!take("E"sv))
      if (!addScope())
        return false;
    return true;
  }

  std::string_view Rest;
  std::string_view Class;
  uint32_t Line;
  ShortName &Out;
  bool IsInnermost = false;
  bool IsCutShort = false;
};

} // namespace

std::string_view shortNameOf(const layout::Function &Fn, ShortName &Room) {
  std::string_view Symbol = viewOf(Fn.Symbol);
  if (findExternalMark(Symbol) + 1 == Symbol.size() && isFortranSource(viewOf(Fn.File)))
    return {Symbol.data(), Symbol.size() - 1};
  bool IsKnown = writeFortranName(Symbol, Room) || Shortener(Symbol, Fn.Line, Room).run();
  return IsKnown && !Room.isFull() ? Room.view() : Symbol;
}

} // namespace tally::rt
