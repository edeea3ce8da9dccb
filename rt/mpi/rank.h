// The life of a rank, from MPI_Init to MPI_Finalize or MPI_Abort.
//
// Nothing here communicates, short of TALLY_PRINT=mpi: other ranks may be built without Tally.

#ifndef TALLY_RT_MPI_RANK_H
#define TALLY_RT_MPI_RANK_H

#include "rt/format/cycle_counter.h"
#include "rt/mpi/services.h"
#include "rt/store/trie.h"

#include <sched.h>

namespace tally::mpi {

/// Null while nothing is recorded: outside MPI's life, and in a forked child.
extern layout::MpiRank *TheRank;
/// Whether threads may be in MPI at once.
extern bool IsThreaded;
/// Whether calls are timed at all.
extern bool IsTimed;
/// By MPI_Pcontrol.
extern bool IsPaused;

/// Set with TheRank.
extern const layout::Header *TheProfile;

/// As MpiServices::ReadClock, but 0 if calls are not timed.
inline uint64_t readTicks() {
  if (__builtin_expect(!IsTimed || !rt::load(*rt::ForMpi.UsesCycleCounter), false))
    return IsTimed ? rt::ForMpi.ReadClock() : 0;
  uint64_t Now = rt::readCycleCounter();
  return Now - layout::pausedTicksAt(rt::load(TheProfile->Pauses), Now);
}

/// Another tool may have taken MPI_Init for itself, so the first call that is seen does this too.
void startRank(bool IsInInit = false);

template <typename Record> Record *allocate() {
  return static_cast<Record *>(rt::ForMpi.Allocate(sizeof(Record)));
}

/// Zeroed private memory, or null.
void *mapPages(size_t Size);

/// Holds a lock if threads may be in MPI at once. No signal handler may call MPI.
class Exclusive {
public:
  explicit Exclusive(uint32_t &Lock, bool IsNeeded = IsThreaded) : Lock(Lock) {
    while (IsNeeded && !rt::replace(Lock, 0, 1))
      sched_yield();
  }
  ~Exclusive() { rt::store(Lock, 0); }
  Exclusive(const Exclusive &) = delete;
  Exclusive &operator=(const Exclusive &) = delete;

private:
  uint32_t &Lock;
};

/// A handle is a pointer in one MPI and an integer in another.
template <typename Handle> uint64_t numberOf(Handle Value) {
  if constexpr (std::is_pointer_v<Handle>)
    return reinterpret_cast<uintptr_t>(Value);
  else
    return static_cast<uint32_t>(Value);
}

/// Puts a number's entropy into the high bits.
constexpr uint64_t spread(uint64_t Number) { return Number * 0x9e3779b97f4a7c15; }

} // namespace tally::mpi

#endif
