// Readable names for Flang's symbols, for the runtime's tables and for the driver alike.

#ifndef TALLY_RT_FORMAT_FORTRAN_NAMES_H
#define TALLY_RT_FORMAT_FORTRAN_NAMES_H

#include <string_view>

namespace tally {

/// Writes "mesh::solve" for _QMmeshPsolve. Flang lowers the case of names, and puts a capital
/// before each scope. Returns false, having written nothing, for any other symbol.
template <typename Stream> bool writeFortranName(std::string_view Symbol, Stream &Out) {
  using namespace std::string_view_literals;
  auto IsCapital = [](char Char) { return Char >= 'A' && Char <= 'Z'; };
  if (Symbol.size() < 4 || Symbol[0] != '_' || Symbol[1] != 'Q')
    return false;
  Symbol.remove_prefix(2);
  // The main program has no name of its own in any symbol.
  if (Symbol.size() >= 5 && std::string_view(Symbol.data(), 5) == "Qmain"sv) {
    Symbol.remove_prefix(5);
    Out << "MAIN"sv << Symbol;
    return true;
  }
  // A module, a submodule, a host procedure, a procedure or a variable.
  if (!IsCapital(Symbol.front()) || IsCapital(Symbol.back()))
    return false;
  for (char Char : Symbol)
    if (IsCapital(Char) && Char != 'M' && Char != 'S' && Char != 'F' && Char != 'P' && Char != 'E')
      return false;
  for (size_t I = 0; I < Symbol.size(); ++I) {
    if (!IsCapital(Symbol[I]))
      Out << std::string_view(&Symbol[I], 1);
    else
      Out << (I == 0 ? ""sv : "::"sv) << (IsCapital(Symbol[I + 1]) ? "MAIN"sv : ""sv);
  }
  return true;
}

} // namespace tally

#endif
