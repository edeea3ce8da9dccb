// The part of OpenMP's tools interface that Tally uses. The standard fixes these numbers and
// types, and declaring them here lets the runtime build where no OpenMP is installed.

#ifndef TALLY_RT_OPENMP_OMPT_H
#define TALLY_RT_OPENMP_OMPT_H

#include <cstdint>

namespace tally::ompt {

/// A word that OpenMP keeps for the tool, one for each region and task.
struct Data {
  void *Pointer;
};

enum Event : int {
  ParallelBegin = 3,
  ParallelEnd = 4,
  TaskCreate = 5,
  TaskSchedule = 6,
  ImplicitTask = 7,
  SyncRegionWait = 16,
  Work = 20,
  MutexAcquire = 26,
  MutexAcquired = 27,
  EventLimit = 64,
};

constexpr int ScopeBegin = 1;
constexpr int InitialTaskFlag = 1;
/// It marks the task that OpenMP makes up for a wait on dependences.
constexpr int TaskWaitFlag = 0x10;
constexpr int LeagueFlag = 0x40000000;

enum SyncKind : int {
  SyncImplicitBarrier = 2, // before OpenMP 5.1, that of a region and that of a loop alike
  SyncExplicitBarrier = 3,
  SyncTaskWait = 5,
  SyncTaskGroup = 6,
  SyncRegionBarrier = 9,
  SyncTeamsBarrier = 10,
};

enum WorkKind : int {
  WorkLoop = 1,
  WorkSections = 2,
  WorkSingleExecutor = 3,
  WorkSingleOther = 4,
  WorkFirstSchedule = 10, // from here on, loops by their schedules
};

/// The kinds below this one are locks.
constexpr int MutexCritical = 5;
constexpr int TaskComplete = 1;
constexpr int TaskWaitComplete = 8;

using Routine = void (*)();
using Lookup = Routine (*)(const char *Name);
using SetCallback = int (*)(int Event, Routine Callback);
using GetTaskInfo = int (*)(int Level, int *Flags, Data **Task, void **Frame, Data **Region,
                            int *Member);

struct Tool {
  int (*Initialize)(Lookup Find, int Device, Data *Own);
  void (*Finalize)(Data *Own);
  Data Own;
};
using StartTool = Tool *(*)(unsigned Version, const char *Runtime);

} // namespace tally::ompt

#endif
