// What the Start, Wait and Test families share. MPI overwrites handles, and the program may ignore
// the statuses, so a call needs copies of the one and room for the other.

#ifndef TALLY_RT_MPI_COMPLETION_H
#define TALLY_RT_MPI_COMPLETION_H

#include "rt/mpi/accounts.h"

namespace tally::mpi {

class Completion {
public:
  /// Statuses may be MPI_STATUS_IGNORE or MPI_STATUSES_IGNORE.
  Completion(Operation Op, int Count, MPI_Request *Requests, MPI_Status *Statuses);
  ~Completion();
  Completion(const Completion &) = delete;
  Completion &operator=(const Completion &) = delete;

  /// What to give MPI.
  MPI_Status *statuses() const { return Statuses; }

  // These take what MPI returned, and return it. Flag is null for a wait.

  int endStart(int Returned);
  int endAll(int Returned, const int *Flag = nullptr);
  int endAny(int Returned, const int *Index, const int *Flag = nullptr);
  int endSome(int Returned, const int *DoneCount, const int *Indices);

private:
  struct Scratch;
  static constexpr int Few = 16;

  bool makeRoom();
  /// Whether the call's results say which requests are complete.
  bool end(int Returned);
  void complete(int Index, const MPI_Status &Status);

  Call This;
  int Count;
  MPI_Request *Requests;
  MPI_Status *Statuses;
  uint64_t Serial = 0;
  bool HasErrorsInStatuses = false;
  Scratch *Borrowed = nullptr;
  MPI_Request *Handles = nullptr; // null if the requests cannot be followed
  MPI_Status *OwnStatuses = FewStatuses;
  MPI_Request FewHandles[Few];
  MPI_Status FewStatuses[Few];
};

} // namespace tally::mpi

#endif
