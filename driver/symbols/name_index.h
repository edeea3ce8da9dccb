// Stores each name once, since long C++ names recur in thousands of inlined frames.

#ifndef TALLY_DRIVER_SYMBOLS_NAME_INDEX_H
#define TALLY_DRIVER_SYMBOLS_NAME_INDEX_H

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace tally::symbols {

class NameIndex {
public:
  /// Names holds only the empty name so far.
  explicit NameIndex(std::vector<std::string> &Names) : Names(Names) { Indexes[""] = 0; }

  uint32_t indexOf(llvm::StringRef Name) {
    const auto [Place, IsNew] = Indexes.try_emplace(Name, Names.size());
    if (IsNew)
      Names.push_back(Name.str());
    return Place->second;
  }

private:
  std::vector<std::string> &Names;
  llvm::StringMap<uint32_t> Indexes;
};

} // namespace tally::symbols

#endif
