// Finds the calls that a function's machine code will make, and what kind each is.

#ifndef TALLY_PASS_CALL_SITES_H
#define TALLY_PASS_CALL_SITES_H

#include "rt/format/layout.h"

#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class Instruction;
} // namespace llvm

namespace tally {

class LibraryCalls;

/// What a call of libc or of the C++ library does with the heap.
enum class HeapUse : uint8_t { None, Allocates, Releases };

struct CallSite {
  llvm::Instruction *At = nullptr;
  layout::SiteKind Kind = layout::SiteKind::Bound;
  std::string Symbol;                  // empty if it has targets
  llvm::GlobalValue *Callee = nullptr; // where the IR names one
  unsigned Lanes = 1;
  HeapUse Heap = HeapUse::None;
  bool IsTail = false;
  /// It runs so seldom that a short probe matters more than a fast one.
  bool IsRare = false;
  /// Only an exception reaches it, or it leads to one or to an abort, or its function is cold.
  bool IsInRareBlock = false;
  /// A coroutine suspends, and the callee goes on in its place.
  bool Transfers = false;
};

/// The rare ones come last, which leaves the shorter offsets to the others.
std::vector<CallSite> findCallSites(llvm::Function &F, LibraryCalls &Library);

/// The name that the linker knows, less what link-time optimisation adds to it.
std::string symbolOf(const llvm::GlobalValue &Value);

} // namespace tally

#endif
