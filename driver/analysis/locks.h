// Adds up the uses of locks over threads and processes, and finds deadlocks.

#ifndef TALLY_DRIVER_ANALYSIS_LOCKS_H
#define TALLY_DRIVER_ANALYSIS_LOCKS_H

#include "driver/model/locks.h"

namespace tally::analysis {

/// The uses of a lock from one origin.
struct LockUser {
  model::Origin By;
  model::LockFigures Sum;
  size_t Threads = 0;
};

struct LockRow {
  model::LockName Name;
  model::LockFigures Sum;
  std::vector<LockUser> Users; // in no order
};

bool hasLocks(const model::Profile &Whole);
/// The one with the longest waits is first, and then the most used.
std::vector<LockRow> sumLocks(const model::Profile &Whole);
/// Those for which that figure is not zero, the largest first. With ByFunction, all origins in one
/// function are one, and have the frames of the largest.
std::vector<LockUser> usersBy(const LockRow &Row, uint64_t model::LockFigures::*Figure,
                              bool ByFunction);

/// One thread of a deadlock.
struct DeadlockStep {
  const model::LockUse *Waiter = nullptr;
  const model::LockUse *Holder = nullptr; // of the thread in the next step
  uint64_t Ns = 0;
};

struct Deadlock {
  const model::Process *In = nullptr;
  std::vector<DeadlockStep> Cycle;
};

/// No thread is in two of them.
std::vector<Deadlock> findDeadlocks(const model::Profile &Whole);

} // namespace tally::analysis

#endif
