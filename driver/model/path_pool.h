// Bounds the memory that the paths of a large run take, by adding alike paths together.
//
// The first thread to be pooled keeps its tree, and takes in the paths and calls of all later ones.
// Those keep only the path where they were last seen, with no figures. Any sum over all threads so
// stays what it was, and only a view of one thread needs Profile::ReadAgain.

#ifndef TALLY_DRIVER_MODEL_PATH_POOL_H
#define TALLY_DRIVER_MODEL_PATH_POOL_H

#include "driver/model/profile.h"

#include <optional>

namespace tally::model {

/// How many paths a view that can do with pooled ones reads whole: some 50 MB of them.
constexpr size_t UsualWholePaths = 250'000;

class PathPool {
public:
  /// Processes stay whole until they have more than WholePaths between them.
  PathPool(Profile &Whole, size_t WholePaths) : Whole(Whole), PathsLeft(WholePaths) {}

  /// Takes in the profile's last process.
  void addLast();

private:
  struct Pool {
    std::optional<std::pair<size_t, size_t>> Keeper; // the indices of a process and its thread
    llvm::DenseMap<std::tuple<PathId, FunctionId, unsigned>, PathId> Paths;
    llvm::DenseMap<std::tuple<PathId, PathId, SiteId, unsigned>, uint32_t> Calls;
  };

  /// Returns the id in Keeper of each of Paths.
  static std::vector<PathId> absorb(Pool &Index, Thread &Keeper, const std::vector<Path> &Paths,
                                    const std::vector<Call> &Calls);

  Profile &Whole;
  size_t PathsLeft;
  Pool Timed;
  Pool Untimed; // kept apart, as views leave out such a thread's root
};

} // namespace tally::model

#endif
