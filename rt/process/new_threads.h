// Gives each new thread a record as it starts, so that one without probes has its CPU time too.

#ifndef TALLY_RT_PROCESS_NEW_THREADS_H
#define TALLY_RT_PROCESS_NEW_THREADS_H

namespace tally::rt {

/// Changes the routine and the argument of a thread that is about to be made, if need be.
class ThreadStart {
public:
  ThreadStart(long &Routine, long &Argument);
  /// The thread has not been made after all.
  void cancel();

  struct Order;

private:
  Order *Placed = nullptr;
};

} // namespace tally::rt

#endif
