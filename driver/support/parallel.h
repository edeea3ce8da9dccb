// Work on all cores, with results that do not depend on how many there are.

#ifndef TALLY_DRIVER_SUPPORT_PARALLEL_H
#define TALLY_DRIVER_SUPPORT_PARALLEL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace tally {

/// Those that this process may run on.
size_t coreCount();

/// Calls Work with each number below Count. If any call throws, so does this.
void runInParallel(size_t Count, llvm::function_ref<void(size_t)> Work);

template <typename Item, typename Worker>
auto mapInParallel(llvm::ArrayRef<Item> Items, Worker Work) {
  std::vector<decltype(Work(Items.front()))> Results(Items.size());
  runInParallel(Items.size(), [&](size_t Index) { Results[Index] = Work(Items[Index]); });
  return Results;
}

} // namespace tally

#endif
