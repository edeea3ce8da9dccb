// The names by which people know functions. Each is worked out when it is first needed, since a
// report shows few of them.

#ifndef TALLY_DRIVER_MODEL_NAMES_H
#define TALLY_DRIVER_MODEL_NAMES_H

#include "driver/model/profile.h"

#include "llvm/Support/Allocator.h"

namespace tally::model {

/// A demangled name without its return type, parameters and template arguments:
/// "std::vector<>::push_back".
std::string shortenName(llvm::StringRef Name);

class Names {
public:
  explicit Names(const Catalog &Code) : Code(Code) {}

  llvm::StringRef symbol(FunctionId Id) const { return Code.function(Id).Symbol; }
  /// Demangled.
  llvm::StringRef full(FunctionId Id);
  /// See shortenName().
  llvm::StringRef brief(FunctionId Id);

private:
  const Catalog &Code;
  llvm::BumpPtrAllocator Memory;
  // By interned symbol, which any number of functions may share.
  llvm::DenseMap<const char *, llvm::StringRef> Full;
  llvm::DenseMap<const char *, llvm::StringRef> Brief;
};

} // namespace tally::model

#endif
