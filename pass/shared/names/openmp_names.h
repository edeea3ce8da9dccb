// The functions that compilers make of OpenMP's constructs, whose symbols end in numbers that mean
// nothing to people and change with the source.

#ifndef TALLY_PASS_SHARED_NAMES_OPENMP_NAMES_H
#define TALLY_PASS_SHARED_NAMES_OPENMP_NAMES_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace tally {

struct Outlined {
  llvm::StringRef Owner; // the symbol of the function that it was taken from; may be empty
  llvm::StringRef What;  // such as "parallel region"
};

/// Nothing for any other symbol.
inline std::optional<Outlined> outlinedPartOf(llvm::StringRef Symbol) {
  size_t Mark = std::min(Symbol.find(".omp"), Symbol.find("._omp_fn."));
  if (Mark == llvm::StringRef::npos)
    return std::nullopt;
  llvm::StringRef Rest = Symbol.substr(Mark);
  llvm::StringRef Owner = Symbol.take_front(Mark).rtrim('.');
  if (Rest.contains("reduction"))
    return Outlined{Owner, "OpenMP reduction"};
  if (Rest.contains("omp_task_entry"))
    return Outlined{Owner, "OpenMP task"};
  if (Rest.contains("omp_outlined_debug"))
    return Outlined{Owner, "parallel body"};
  // Clang names a task's body as it named a region's before version 17: without its owner.
  if (Rest.contains("omp_outlined") || Rest.contains("omp_par") || Rest.contains("_omp_fn"))
    return Outlined{Owner, Owner.empty() ? "OpenMP construct" : "parallel region"};
  return std::nullopt;
}

} // namespace tally

#endif
