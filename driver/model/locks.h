// What TALLY_LOCKS recorded of a process.

#ifndef TALLY_DRIVER_MODEL_LOCKS_H
#define TALLY_DRIVER_MODEL_LOCKS_H

#include "driver/model/origin.h"
#include "rt/format/locks.h"

namespace tally::model {

/// A variable, or else all locks that were first used at one place. Its strings are interned.
struct LockName {
  layout::LockKind Kind = layout::LockKind::Mutex;
  bool IsVariable = false;
  bool IsOthers = false;   // it stands for all that came after memory had run short
  llvm::StringRef Library; // the binary with the variable, or with a first use that has no probes
  uint64_t Address = 0;    // in that binary
  llvm::StringRef Symbol;  // of the variable, if it has one
  uint64_t Offset = 0;     // within that
  FunctionId FirstUser = Unprobed;
  SiteId FirstUse = NoSite;

  auto key() const {
    return std::tuple(IsOthers, IsVariable, Kind, Library, Address, IsVariable ? 0 : FirstUser,
                      IsVariable ? 0 : FirstUse);
  }
};

struct LockFigures {
  uint64_t Locks = 0; // that were used for the first time
  uint64_t Acquired = 0;
  uint64_t Contended = 0; // with those that are still waiting
  uint64_t TimedOut = 0;
  uint64_t WaitNs = 0;
  uint64_t LongestWaitNs = 0;
  uint64_t BlockingNs = 0; // how long others waited while it was held
  uint64_t Waiting = 0;    // threads, at the end of the profile
};

inline LockFigures &operator+=(LockFigures &Sum, const LockFigures &More) {
  Sum.Locks += More.Locks;
  Sum.Acquired += More.Acquired;
  Sum.Contended += More.Contended;
  Sum.TimedOut += More.TimedOut;
  Sum.WaitNs += More.WaitNs;
  Sum.LongestWaitNs = std::max(Sum.LongestWaitNs, More.LongestWaitNs);
  Sum.BlockingNs += More.BlockingNs;
  Sum.Waiting += More.Waiting;
  return Sum;
}

/// What one thread did with one lock from one origin.
struct LockUse {
  LockName Of;
  Origin By;
  LockFigures Sum;
  std::string Thread; // its name
  int32_t Tid = 0;
};

/// A thread that was waiting for a lock when the profile was read, or its process ended.
struct LockWait {
  struct Holder {
    size_t Use;                 // among LockLog::Uses: how it took the lock
    std::optional<size_t> Wait; // among LockLog::Waits, if it is waiting too
  };

  size_t Use = 0;
  uint64_t Ns = 0; // so far; the figures of the uses include it
  bool HasDeadline = false;
  std::vector<Holder> Holders; // a few of them, and those that wait first
};

struct LockLog {
  std::vector<LockUse> Uses;
  std::vector<LockWait> Waits;
};

} // namespace tally::model

#endif
