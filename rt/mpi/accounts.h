// Counts calls and messages. A thread writes only to records of its own, so it needs no lock.

#ifndef TALLY_RT_MPI_ACCOUNTS_H
#define TALLY_RT_MPI_ACCOUNTS_H

#include "rt/calls/threads.h"
#include "rt/mpi/operations.h"
#include "rt/mpi/rank.h"

namespace tally::mpi {

extern TALLY_THREAD_LOCAL layout::MpiThread *ThisThread;
extern TALLY_THREAD_LOCAL uint64_t PollingSince;
/// Where the wrapper that the thread has last entered will return to.
extern TALLY_THREAD_LOCAL const void *WrapperReturn;
layout::MpiThread *attachThread();
/// Null if nothing is recorded.
inline layout::MpiThread *currentThread() {
  return __builtin_expect(ThisThread && TheRank, true) ? ThisThread : attachThread();
}

/// An assignment would load all the fields at once, which stalls if they have just been stored.
inline void copyEnds(layout::MpiEnds &Into, const layout::MpiEnds &From) {
  Into.To = rt::load(From.To);
  Into.SendTag = rt::load(From.SendTag);
  Into.From = rt::load(From.From);
  Into.ReceiveTag = rt::load(From.ReceiveTag);
  Into.Root = rt::load(From.Root);
}

/// One call of the program's, from before MPI has it until the wrapper returns. Until it is over,
/// the profile says that the thread is in it.
class Call {
public:
  /// Me may be null. CommSize is 0 but for a collective.
  Call(layout::MpiThread *Me, Operation Op, const layout::MpiEnds &Ends = {},
       uint32_t CommSize = 0);
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;

  /// Takes what MPI returned. Tells whether the call succeeded, and there are records to keep.
  [[gnu::always_inline]] bool end(int Returned) {
    Result = Returned;
    if (!Me)
      return false;
    rt::store(Me->Activity, layout::MpiActivity::Outside);
    EndTicks = readTicks();
    if (Account) {
      Account->Ticks += EndTicks > StartTicks ? EndTicks - StartTicks : 0;
      if (Returned != MPI_SUCCESS)
        ++Account->Failed;
    }
    return Returned == MPI_SUCCESS;
  }
  /// The call was a test or a probe, and found nothing.
  void noteMiss() const {
    if (Me)
      Me->Activity = layout::MpiActivity::Polling;
    PollingSince = WaitingSince;
  }

  layout::MpiThread *const Me;
  /// Null if the call is not counted, as in a pause.
  layout::MpiAccount *Account = nullptr;
  int Result = MPI_SUCCESS;
  /// How many messages or collectives it waits for.
  uint32_t Awaited = 0;
  uint64_t StartTicks = 0;
  /// Its start, unless it follows polls from the same site that found nothing: then the first's.
  uint64_t WaitingSince = 0;
  uint64_t EndTicks = 0;
};

/// Me's own account for the same operation and site as Account, which may be null.
layout::MpiAccount *ownTwinOf(layout::MpiThread &Me, layout::MpiAccount *Account);

/// Does nothing without an account or a peer. A Count of -1 takes a message back.
void countMessage(layout::MpiThread &Me, layout::MpiAccount *Account,
                  layout::MpiDirection Direction, int32_t Peer, uint64_t Bytes, int64_t Count = 1);

/// The data in Count elements, without the gaps of a derived type. Type must be valid unless Count
/// is 0.
inline uint64_t bytesOf(MPI_Count Count, MPI_Datatype Type) {
  MPI_Count Size = 0;
  if (Count > 0)
    PMPI_Type_size_x(Type, &Size);
  return Size > 0 ? static_cast<uint64_t>(Count) * static_cast<uint64_t>(Size) : 0;
}

/// What has really arrived. It needs no datatype, which the program may have freed by now.
inline uint64_t bytesIn(const MPI_Status &Status) {
  int Few = 0;
  PMPI_Get_count(&Status, MPI_BYTE, &Few);
  MPI_Count Bytes = Few;
  if (Few == MPI_UNDEFINED)
    PMPI_Get_elements_x(&Status, MPI_BYTE, &Bytes);
  return Bytes > 0 ? static_cast<uint64_t>(Bytes) : 0;
}

} // namespace tally::mpi

#endif
