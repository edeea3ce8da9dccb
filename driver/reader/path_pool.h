// Bounds the memory that the paths of a large run take, by adding alike paths together.
//
// Once the limit is reached, the paths and calls of each further thread go into one of the
// profile's pools. The thread keeps only the path where it was last seen, with no figures. A sum
// over all threads and pools is then what it would have been, and only a view of one thread has to
// read its file again.

#ifndef TALLY_DRIVER_READER_PATH_POOL_H
#define TALLY_DRIVER_READER_PATH_POOL_H

#include "driver/model/profile.h"

#include <optional>

namespace tally::reader {

class PathPool {
public:
  /// Processes stay whole until they have more than WholePaths between them.
  PathPool(model::Profile &Whole, size_t WholePaths) : Whole(Whole), PathsLeft(WholePaths) {}

  /// Takes in the profile's last process.
  void addLast();

private:
  /// Where each path and call is in a pool.
  struct PoolIndex {
    std::optional<size_t> Pool; // its position in the profile's Pools
    llvm::DenseMap<std::tuple<model::PathId, model::FunctionId, unsigned>, model::PathId> Paths;
    llvm::DenseMap<std::tuple<model::PathId, model::PathId, model::SiteId, unsigned>, uint32_t>
        Calls;
  };

  static void absorb(PoolIndex &Index, model::Thread &Sum, const model::Thread &Member);

  model::Profile &Whole;
  size_t PathsLeft;
  PoolIndex Timed;
  PoolIndex Untimed; // kept apart, as views leave out such a thread's root
};

} // namespace tally::reader

#endif
