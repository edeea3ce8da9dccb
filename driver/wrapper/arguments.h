// The vocabulary that the parts of the wrappers share.

#ifndef TALLY_DRIVER_WRAPPER_ARGUMENTS_H
#define TALLY_DRIVER_WRAPPER_ARGUMENTS_H

#include <string>
#include <vector>

namespace tally::wrapper {

/// A compiler's arguments, without the program's name.
using Arguments = std::vector<std::string>;

/// Which of clang, clang++ and flang a wrapper stands for.
enum class Language { C, Cxx, Fortran };

/// Something to tell the user: what happened, and what to do about it.
struct Diagnostic {
  std::string Message;
  std::string Note;
};

} // namespace tally::wrapper

#endif
