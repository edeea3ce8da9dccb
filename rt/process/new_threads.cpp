// See new_threads.h.

#include "rt/process/new_threads.h"

#include "rt/calls/threads.h"
#include "rt/samples/samples.h"

namespace tally::rt {

/// What a thread is to run. It is free while Routine is 0.
struct ThreadStart::Order {
  long Routine;
  long Argument;
};

namespace {

/// For threads that have been made and have not yet run. The first free one is taken, so that few
/// pages are touched. Any thread beyond these gets its record at its first probe.
ThreadStart::Order Orders[4096];

/// It ends in a jump, so the thread's stack is as it would have been.
void *startThread(ThreadStart::Order *Placed) {
  ThreadStart::Order Mine = *Placed;
  store(Placed->Routine, 0);
  noteThreadRoutine(static_cast<uintptr_t>(Mine.Routine));
  currentThread();
  return reinterpret_cast<void *(*)(long)>(Mine.Routine)(Mine.Argument);
}

} // namespace

ThreadStart::ThreadStart(long &Routine, long &Argument) {
  if (!recordsCpuTime() || IsMuted || Routine == 0)
    return;
  for (Order &Next : Orders)
    if (load(Next.Routine) == 0 && replace(Next.Routine, 0, Routine)) {
      Next.Argument = Argument;
      Placed = &Next;
      Routine = reinterpret_cast<long>(&startThread);
      Argument = reinterpret_cast<long>(Placed);
      return;
    }
}

void ThreadStart::cancel() {
  if (Placed)
    store(Placed->Routine, 0);
}

} // namespace tally::rt
