// Readable names for Fortran's symbols, for the runtime's tables and for the driver alike.

#ifndef TALLY_RT_FORMAT_FORTRAN_NAMES_H
#define TALLY_RT_FORMAT_FORTRAN_NAMES_H

#include <algorithm>
#include <string_view>

namespace tally {

/// Hooks use these names, so nothing here may call memcmp, as string_view's comparisons do.
inline bool holdsAt(std::string_view Symbol, size_t At, std::string_view Text) {
  return At + Text.size() <= Symbol.size() &&
         std::mismatch(Text.begin(), Text.end(), Symbol.begin() + At).first == Text.end();
}

/// Whether the file's name ends as those of Fortran do, in either case.
inline bool isFortranSource(std::string_view File) {
  using namespace std::string_view_literals;
  auto IsSameLetter = [](char Any, char Lower) { return (Any | 0x20) == Lower; };
  for (std::string_view End :
       {"f"sv, "for"sv, "ftn"sv, "fpp"sv, "f77"sv, "f90"sv, "f95"sv, "f03"sv, "f08"sv, "f18"sv})
    if (size_t Dot = File.size() - End.size() - 1; File.size() > End.size() && File[Dot] == '.')
      if (std::mismatch(File.begin() + Dot + 1, File.end(), End.begin(), IsSameLetter).first ==
          File.end())
        return true;
  return false;
}

/// Where the underscore is that compilers add to an external procedure's name, or else npos. A part
/// of the procedure has a suffix after it, as in "grow_..omp_par".
inline size_t findExternalMark(std::string_view Symbol) {
  size_t Size = 0;
  for (; Size < Symbol.size() && Symbol[Size] != '.'; ++Size)
    if (Symbol[Size] >= 'A' && Symbol[Size] <= 'Z')
      return std::string_view::npos;
  return Size > 1 && Symbol[0] != '_' && Symbol[Size - 1] == '_' ? Size - 1
                                                                 : std::string_view::npos;
}

/// Writes "mesh::solve" for gfortran's __mesh_MOD_solve, and "MAIN" for its MAIN__. Returns false,
/// having written nothing, for any other symbol.
template <typename Stream> bool writeGfortranName(std::string_view Symbol, Stream &Out) {
  using namespace std::string_view_literals;
  auto From = [&](size_t At) { return std::string_view(Symbol.data() + At, Symbol.size() - At); };
  if (holdsAt(Symbol, 0, "MAIN__"sv) && (From(6).empty() || Symbol[6] == '.')) {
    Out << "MAIN"sv << From(6);
    return true;
  }
  for (size_t At = 3; holdsAt(Symbol, 0, "__"sv) && At + 5 < Symbol.size(); ++At) {
    if (holdsAt(Symbol, At, "_MOD_"sv)) {
      Out << std::string_view(&Symbol[2], At - 2) << "::"sv << From(At + 5);
      return true;
    }
  }
  return false;
}

/// The same for Flang's _QMmeshPsolve too. Flang lowers the case of names, and puts a capital
/// before each scope.
template <typename Stream> bool writeFortranName(std::string_view Symbol, Stream &Out) {
  using namespace std::string_view_literals;
  auto IsCapital = [](char Char) { return Char >= 'A' && Char <= 'Z'; };
  if (Symbol.size() < 4 || Symbol[0] != '_' || Symbol[1] != 'Q')
    return writeGfortranName(Symbol, Out);
  Symbol.remove_prefix(2);
  // The main program has no name of its own in any symbol.
  if (holdsAt(Symbol, 0, "Qmain"sv)) {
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
