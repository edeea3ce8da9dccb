// The names by which people know functions. Each is worked out when it is first needed, since a
// report shows few of them.

#ifndef TALLY_DRIVER_MODEL_NAMES_H
#define TALLY_DRIVER_MODEL_NAMES_H

#include "driver/model/profile.h"
#include "pass/shared/names/shown_names.h"

#include "llvm/Support/Allocator.h"

namespace tally::model {

/// Any number of rows can repeat one huge name, which would make a report far larger than its
/// profile. So a report may write only LongNameAllowance bytes of names that are longer than
/// LongNameBytes.
constexpr size_t LongNameBytes = 4096;
constexpr size_t LongNameAllowance = size_t{1} << 30;

class Names {
public:
  explicit Names(const Catalog &Code);

  const Catalog &catalog() const { return Code; }
  llvm::StringRef symbol(FunctionId Id) const { return Code.function(Id).Symbol; }
  /// See shownName().
  llvm::StringRef full(FunctionId Id);
  /// See shortenName().
  llvm::StringRef brief(FunctionId Id);
  /// For a name or path of the model that is about to be written: itself, or only its start if it
  /// is long and the allowance is used up.
  llvm::StringRef ration(llvm::StringRef Text);

private:
  /// A name follows from an interned symbol, which any number of functions may share, and from
  /// lambdas' lines or the language.
  using Key = std::tuple<const char *, const char *, uint64_t>;
  NameContext contextOf(FunctionId Id) const;

  const Catalog &Code;
  bool HasFortran;
  llvm::BumpPtrAllocator Memory;
  llvm::DenseMap<Key, llvm::StringRef> Full;
  // By the address of the text that they shorten.
  llvm::DenseMap<const char *, llvm::StringRef> Brief;
  llvm::DenseMap<const char *, llvm::StringRef> Cut;
  size_t AllowanceLeft = LongNameAllowance;
};

} // namespace tally::model

#endif
