// The functions of a program and its libraries: which have probes, and why the others do not.

#ifndef TALLY_DRIVER_INSPECT_INVENTORY_H
#define TALLY_DRIVER_INSPECT_INVENTORY_H

#include "driver/inspect/binary.h"
#include "rt/format/figures.h"

#include <array>

namespace tally::inspect {

using SiteCounts = std::array<uint64_t, CallKindCount>;

constexpr unprobed::Wording WithoutTally = {"without_tally", "compiled without Tally"};

/// Its references point into its Binary.
struct Function {
  llvm::StringRef Symbol; // empty if the file keeps only a digest of the name
  std::string Name;
  llvm::StringRef Path; // of its binary
  unprobed::Wording Missing = {nullptr, nullptr};
  llvm::StringRef Rule = {};
  NameContext Context = {};
  // Of a probed function.
  llvm::StringRef File = {};
  uint32_t Line = 0;
  SiteCounts Sites = {};

  bool isProbed() const { return Missing.Keyword == nullptr; }
};

/// In the order of their names.
std::vector<Function> listFunctions(llvm::ArrayRef<Binary> Program);

/// The entries of filters that matched nothing in any of the binaries, in the order of their
/// places.
std::vector<FilterEntry> listIdleEntries(llvm::ArrayRef<Binary> Program);

/// Those that a filter's pattern matches, or failing that the same in any namespace. It also finds
/// what is imported, and by its exact name what was inlined from a header.
llvm::Expected<std::vector<Function>> findFunctions(llvm::ArrayRef<Binary> Program,
                                                    llvm::StringRef Pattern);

} // namespace tally::inspect

#endif
