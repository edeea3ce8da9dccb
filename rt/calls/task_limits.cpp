// See task_limits.h.

#include "rt/calls/task_limits.h"

#include "rt/calls/clock.h"
#include "rt/calls/process_copy.h"
#include "rt/os/cgroup.h"
#include "rt/os/kernel_text.h"

#include <algorithm>
#include <ctime>
#include <sys/mman.h>
#include <sys/resource.h>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

/// When a task was first refused, or 0. It points to shared memory from the first fork on.
uint64_t OwnShortageNs;
uint64_t *ShortageNs = &OwnShortageNs;

/// How many tasks there may be before a watcher would be one too many.
uint64_t ampleShareOf(uint64_t Limit) {
  constexpr uint64_t Plenty = 2048;
  return std::max(Limit / 4, Limit - std::min(Limit, Plenty));
}

bool cgroupsHaveAmpleRoom() {
  // Most have no limit, and a forked child need not look again.
  static bool IsUnlimited;
  if (IsUnlimited)
    return true;
  bool HasLimit = false;
  for (Cgroup Group("pids"sv); Group.exists(); Group.goUp()) {
    uint64_t Limit = readNumberIn(Group.file("pids.max"sv));
    HasLimit |= Limit != UINT64_MAX;
    if (Limit != UINT64_MAX && readNumberIn(Group.file("pids.current"sv)) >= ampleShareOf(Limit))
      return false;
  }
  IsUnlimited = !HasLimit;
  return true;
}

} // namespace

long startIfRoomIsAmple(long (*Start)()) {
  if (tasksAreShort() || !cgroupsHaveAmpleRoom())
    return -EAGAIN;
  // Only the kernel knows how many tasks the user has, and it tells by refusing one under a lower
  // limit. Another thread of the program must not meet that limit.
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_prlimit64, 0, RLIMIT_NPROC, nullptr, &Limit);
  if (Limit.rlim_cur == RLIM_INFINITY || countThreads() != 1)
    return Start();
  rlimit Lower = {ampleShareOf(Limit.rlim_cur), Limit.rlim_max};
  sys(SYS_prlimit64, 0, RLIMIT_NPROC, &Lower, nullptr);
  long Result = Start();
  sys(SYS_prlimit64, 0, RLIMIT_NPROC, &Limit, nullptr);
  return Result;
}

void shareShortageWithChildren() {
  if (load(ShortageNs) != &OwnShortageNs || tasksAreShort())
    return;
  auto *Shared = static_cast<uint64_t *>(mapSharedMemory(pageSize()));
  if (Shared && !replace(ShortageNs, &OwnShortageNs, Shared))
    sys(SYS_munmap, Shared, pageSize());
}

bool announceShortageOfTasks() {
  // Several of a watcher's longest pauses.
  constexpr uint64_t PatienceNs = 100'000'000;
  static constexpr timespec Moment = {0, 5'000'000};
  uint64_t &Since = *load(ShortageNs);
  // The watchers of related processes see this word and end, which frees their tasks. The caller
  // tries again for as long as that may take, and only if there are such processes.
  replace(Since, 0, monotonicNs());
  return &Since != &OwnShortageNs && monotonicNs() - load(Since) < PatienceNs &&
         sys(SYS_nanosleep, &Moment, nullptr) != -EPERM;
}

bool tasksAreShort() { return load(*load(ShortageNs)) != 0; }

} // namespace tally::rt
