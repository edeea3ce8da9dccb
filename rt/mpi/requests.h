// Follows each request from the call that makes it to the one that completes or frees it.
//
// A send is counted as it is posted. A receive is counted when it completes, since only then are
// its size and sender known, but on the account of the call that posted it. It gets its number as
// it is posted, which is the order in which MPI matches, unless it has a wildcard.

#ifndef TALLY_RT_MPI_REQUESTS_H
#define TALLY_RT_MPI_REQUESTS_H

#include "rt/mpi/arrivals.h"
#include "rt/mpi/communicators.h"

#include <optional>

namespace tally::mpi {

/// What a call moves, as far as its arguments tell.
struct Transfer {
  layout::MpiEnds Ends;
  Communicator *Comm = nullptr;
  uint64_t Bytes[2] = {};          // by layout::MpiDirection; a receive may get fewer
  Group *Members = nullptr;        // of a collective that does not block
  const Ticket *Matched = nullptr; // of a message that a probe has taken
  std::optional<layout::MpiDirection> OfFile = std::nullopt;
};

/// The one handle, if there is such, that MPI gives to all sends that are complete at once.
extern MPI_Request AlreadyComplete;
void startRequests();

inline bool isFollowed(MPI_Request Handle) {
  return Handle != MPI_REQUEST_NULL && Handle != AlreadyComplete;
}

/// Counts what a successful call has sent, or a collective's bytes.
void countStart(layout::MpiThread &Me, layout::MpiAccount *Account, const Transfer &Moved);
/// Counts the message, if any, that Completing has got for a receive that was posted on Account.
/// Returns its sender.
[[gnu::always_inline]] inline int32_t countArrival(const Call &Completing,
                                                   layout::MpiAccount *Account, int32_t From,
                                                   Communicator *Comm, const MPI_Status &Status) {
  if (From == layout::NoPeer)
    return From;
  From = From == layout::AnyPeer ? peerOf(Comm, Status.MPI_SOURCE) : From;
  countMessage(*Completing.Me, Account, layout::Received, From, bytesIn(Status));
  return From;
}
/// Counts the bytes that a read or write of a file has moved.
void countFileAccess(layout::MpiAccount *Account, layout::MpiDirection Direction,
                     const MPI_Status &Status);

/// For a successful call that is not blocking.
void noteRequest(const Call &Made, Form How, MPI_Request Handle, const Transfer &Moved);
/// Open MPI gives the request a new handle if it is still sending the last message from a buffer.
void noteStart(const Call &Starter, MPI_Request Handle, MPI_Request NewHandle);
void noteCancel(MPI_Request Handle);
/// Comes before MPI frees the request.
void noteFree(const Call &Freeing, MPI_Request Handle);

/// Once MPI has completed a request, another thread may get its handle for a new one. So a call
/// takes this number before it goes into MPI, and completes only the requests made until then.
uint64_t latestSerial();
/// Status is null if the request has failed.
void noteCompletion(const Call &Completing, MPI_Request Handle, uint64_t Serial,
                    const MPI_Status *Status);

/// A message that a probe has taken.
struct Match {
  layout::MpiEnds Sender;
  Ticket Held;
};
void noteMatch(MPI_Message Handle, const Match &Found);
/// Comes before MPI receives the message. The ticket is then the receiver's.
Match takeMatch(MPI_Message Handle);

} // namespace tally::mpi

#endif
