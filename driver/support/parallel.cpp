// See parallel.h.

#include "driver/support/parallel.h"

#include "llvm/Support/Parallel.h"

#include <exception>

namespace tally {

size_t coreCount() {
  static const size_t Count = llvm::parallel::strategy.compute_thread_count();
  return Count;
}

void runInParallel(size_t Count, llvm::function_ref<void(size_t)> Work) {
  // Starting threads would take longer than a small run does.
  constexpr size_t FewItems = 2;
  if (Count <= FewItems || coreCount() == 1) {
    for (size_t Index = 0; Index < Count; ++Index)
      Work(Index);
    return;
  }
  // LLVM's own code cannot pass an exception on.
  std::vector<std::exception_ptr> Failures(Count);
  llvm::parallelFor(0, Count, [&](size_t Index) {
    try {
      Work(Index);
    } catch (...) {
      Failures[Index] = std::current_exception();
    }
  });
  for (const std::exception_ptr &Failure : Failures)
    if (Failure)
      std::rethrow_exception(Failure);
}

} // namespace tally
