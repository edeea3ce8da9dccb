// See sets.h.

#include "driver/reader/runs/sets.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

/// Empty outside any set.
std::string setOf(const Run &Files) {
  auto [Set, Number] = llvm::StringRef(Files.front().RunName).rsplit('#');
  unsigned Ignored = 0;
  return Number.getAsInteger(10, Ignored) ? "" : Set.str();
}

} // namespace

std::vector<RunSet> groupIntoSets(std::vector<Run> Runs) {
  std::vector<RunSet> Sets;
  llvm::StringMap<size_t> Places;
  for (Run &Files : llvm::reverse(Runs)) {
    std::string Set = setOf(Files);
    size_t Place = Set.empty() ? Sets.size() : Places.try_emplace(Set, Sets.size()).first->second;
    Sets.resize(std::max(Sets.size(), Place + 1));
    Sets[Place].insert(Sets[Place].begin(), std::move(Files));
  }
  std::reverse(Sets.begin(), Sets.end());
  return Sets;
}

} // namespace tally::reader
