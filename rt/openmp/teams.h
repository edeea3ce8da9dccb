// Follows each thread through OpenMP's parallel regions. These functions are the callbacks of its
// tools interface, with the parameters that the standard gives them.
//
// A worker's calls stand under a copy, in its own tree, of the path that started the region.

#ifndef TALLY_RT_OPENMP_TEAMS_H
#define TALLY_RT_OPENMP_TEAMS_H

#include "rt/openmp/ompt.h"

namespace tally::rt {

/// Set where another tool owns the word that OpenMP keeps for each region. A worker then finds its
/// team by the task that started it.
[[gnu::visibility("hidden")]] extern ompt::GetTaskInfo FindsTeamsBy;

void onParallelBegin(ompt::Data *Task, const void *Frame, ompt::Data *Region, unsigned Wanted,
                     int Flags, const void *Return);
void onParallelEnd(ompt::Data *Region, ompt::Data *Task, int Flags, const void *Return);
void onImplicitTask(int Scope, ompt::Data *Region, ompt::Data *Task, unsigned Size, unsigned Member,
                    int Flags);
void onSyncWait(int Kind, int Scope, ompt::Data *Region, ompt::Data *Task, const void *Return);
void onTaskCreate(ompt::Data *Parent, const void *Frame, ompt::Data *New, int Flags,
                  int HasDependences, const void *Return);
void onTaskSchedule(ompt::Data *Prior, int Status, ompt::Data *Next);
void onWork(int Kind, int Scope, ompt::Data *Region, ompt::Data *Task, uint64_t Count,
            const void *Return);
void onMutexAcquire(int Kind, unsigned Hint, unsigned How, uint64_t Mutex, const void *Return);
void onMutexAcquired(int Kind, uint64_t Mutex, const void *Return);

/// For a wait on another iteration of a loop. The end is called only if the beginning says so.
bool beginOrderedWait();
void endOrderedWait();

void forgetTeamsInChild();

} // namespace tally::rt

#endif
