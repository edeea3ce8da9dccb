// See completion.h.

#include "rt/mpi/completion.h"

#include "rt/mpi/requests.h"

#include <sys/mman.h>
#include <utility>

namespace tally::mpi {

/// Capacity statuses follow it, then as many handles. A thread keeps one between its calls.
struct Completion::Scratch {
  size_t Capacity;
  size_t Bytes;
};

bool Completion::makeRoom() {
  if (Count <= Few) {
    Handles = FewHandles;
    return true;
  }
  auto Needed = static_cast<size_t>(Count);
  Borrowed = static_cast<Scratch *>(std::exchange(This.Me->Scratch, nullptr));
  if (!Borrowed || Borrowed->Capacity < Needed) {
    if (Borrowed)
      munmap(Borrowed, Borrowed->Bytes);
    size_t Bytes = sizeof(Scratch) + (2 * Needed * (sizeof(MPI_Status) + sizeof(MPI_Request)));
    Borrowed = static_cast<Scratch *>(mapPages(Bytes));
    if (!Borrowed)
      return false;
    *Borrowed = {2 * Needed, Bytes};
  }
  OwnStatuses = reinterpret_cast<MPI_Status *>(Borrowed + 1);
  Handles = reinterpret_cast<MPI_Request *>(OwnStatuses + Borrowed->Capacity);
  return true;
}

Completion::Completion(Operation Op, int Count, MPI_Request *Requests, MPI_Status *Statuses)
    : This(currentThread(), Op), Count(Count), Requests(Requests), Statuses(Statuses) {
  if (!This.Me || Count <= 0 || !Requests || !makeRoom())
    return;
  uint64_t Open = 0;
  for (int I = 0; I < Count; ++I) {
    Handles[I] = Requests[I];
    if (isFollowed(Handles[I]) && Open++ < layout::MaxAwaitedRequests)
      This.Me->Requests[Open - 1] = numberOf(Handles[I]);
  }
  This.Me->RequestCount = Open;
  This.Awaited = static_cast<uint32_t>(Open);
  Serial = latestSerial();
  if (Statuses == MPI_STATUS_IGNORE || Statuses == MPI_STATUSES_IGNORE)
    this->Statuses = OwnStatuses;
}

Completion::~Completion() {
  // A call from one of the program's callbacks may have left its own meanwhile.
  if (Borrowed)
    if (auto *Other = static_cast<Scratch *>(std::exchange(This.Me->Scratch, Borrowed)))
      munmap(Other, Other->Bytes);
}

bool Completion::end(int Returned) {
  if (This.end(Returned) || !Handles)
    return Handles != nullptr;
  int Class = MPI_ERR_UNKNOWN;
  PMPI_Error_class(Returned, &Class);
  HasErrorsInStatuses = Class == MPI_ERR_IN_STATUS;
  for (int I = 0; I < Count && !HasErrorsInStatuses; ++I)
    if (Requests[I] != Handles[I])
      noteCompletion(This, Handles[I], Serial, nullptr);
  return HasErrorsInStatuses;
}

void Completion::complete(int Index, const MPI_Status &Status) {
  int Error = HasErrorsInStatuses ? Status.MPI_ERROR : MPI_SUCCESS;
  if (Index >= 0 && Index < Count && Error != MPI_ERR_PENDING)
    noteCompletion(This, Handles[Index], Serial, Error == MPI_SUCCESS ? &Status : nullptr);
}

int Completion::endStart(int Returned) {
  if (This.end(Returned) && Handles)
    for (int I = 0; I < Count; ++I)
      noteStart(This, Handles[I], Requests[I]);
  return Returned;
}

int Completion::endAll(int Returned, const int *Flag) {
  if (!end(Returned))
    return Returned;
  if (Flag && *Flag == 0 && !HasErrorsInStatuses)
    This.noteMiss();
  else
    for (int I = 0; I < Count; ++I)
      complete(I, Statuses[I]);
  return Returned;
}

int Completion::endAny(int Returned, const int *Index, const int *Flag) {
  if (!end(Returned))
    return Returned;
  This.Awaited = 1;
  if (Flag && *Flag == 0)
    This.noteMiss();
  else
    complete(*Index, *Statuses);
  return Returned;
}

int Completion::endSome(int Returned, const int *DoneCount, const int *Indices) {
  if (!end(Returned) || *DoneCount == MPI_UNDEFINED)
    return Returned;
  This.Awaited = static_cast<uint32_t>(*DoneCount);
  if (*DoneCount == 0)
    This.noteMiss();
  for (int I = 0; I < *DoneCount; ++I)
    complete(Indices[I], Statuses[I]);
  return Returned;
}

} // namespace tally::mpi
