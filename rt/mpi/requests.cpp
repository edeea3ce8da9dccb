// See requests.h.

#include "rt/mpi/requests.h"

#include <utility>

namespace tally::mpi {

MPI_Request AlreadyComplete;

namespace {

using namespace layout;

/// MPICH leaves garbage in the status of MPI_Isendrecv, so there the buffer's size must do.
#ifdef MPICH
constexpr bool ExchangesHaveStatus = false;
#else
constexpr bool ExchangesHaveStatus = true;
#endif

/// A request's record, and what follows it that no reader needs.
struct Followed : MpiRequest {
  Ticket Held;
  uint64_t PostedTicks;
  Channel *Collectives;
  std::optional<MpiDirection> OfFile;
};
Followed &restOf(MpiRequest &Request) { return static_cast<Followed &>(Request); }

/// Each chain has its newest request first.
constexpr unsigned BucketBits = 14;
MpiRequest *Buckets[1 << BucketBits];
MpiRequest *Spare;
uint64_t LatestSerial;
uint32_t TableLock;

MpiRequest *&bucketOf(uint64_t Handle) { return Buckets[spread(Handle) >> (64 - BucketBits)]; }

/// The link to the request, or else the null one that ends its chain.
MpiRequest *&find(uint64_t Handle, bool IsMessage = false, uint64_t Serial = UINT64_MAX) {
  MpiRequest **Link = &bucketOf(Handle);
  while (*Link &&
         ((*Link)->Handle != Handle || (*Link)->IsMessage != IsMessage || (*Link)->Serial > Serial))
    Link = &(*Link)->Next;
  return *Link;
}

Communicator *sendersOf(const MpiRequest &Request) {
  return static_cast<Communicator *>(Request.Senders);
}

void drop(MpiRequest *&Link) {
  MpiRequest &Old = *Link;
  Old.IsActive = 0;
  if (Old.Senders)
    rt::store(sendersOf(Old)->Users, sendersOf(Old)->Users - 1);
  Link = Old.Next;
  Old.Next = Spare;
  Spare = &Old;
}

/// An older request with the same handle is over, but with threads its end may be yet to be noted.
bool mayStillBeNeeded(const MpiRequest &Old) {
  return IsThreaded && !Old.IsMessage && (Old.Ends.From != NoPeer || Old.IsCancelled);
}

void insert(MpiRequest &Request, uint64_t Handle) {
  Request.Handle = Handle;
  Request.Serial = LatestSerial + 1;
  rt::store(LatestSerial, Request.Serial);
  Request.Next = bucketOf(Handle);
  bucketOf(Handle) = &Request;
}

/// The caller fills in the rest.
MpiRequest *add(uint64_t Handle, bool IsMessage) {
  if (MpiRequest *&Old = find(Handle, IsMessage); Old && !mayStillBeNeeded(*Old))
    drop(Old);
  MpiRequest *New = Spare ? Spare : allocate<Followed>();
  if (!New)
    return nullptr;
  if (Spare)
    Spare = Spare->Next;
  else
    rt::pushOnList(TheRank->NewestRequest, *New);
  New->IsMessage = IsMessage;
  New->IsCancelled = false;
  New->Senders = nullptr;
  insert(*New, Handle);
  return New;
}

Transfer transferOf(const MpiRequest &Request) {
  return {Request.Ends, sendersOf(Request), {Request.Bytes[Sent], Request.Bytes[Received]}};
}

bool wasCancelled(const MpiRequest &Request, const MPI_Status &Status) {
  int Was = 0;
  if (Request.IsCancelled)
    PMPI_Test_cancelled(&Status, &Was);
  return Was != 0;
}

void settle(const Call &Completing, MpiRequest &Request, const MPI_Status *Status) {
  if (std::exchange(Request.IsActive, 0) == 0)
    return;
  MpiThread &Me = *Completing.Me;
  MpiAccount *Account = ownTwinOf(Me, Request.Account);
  if (!Status || wasCancelled(Request, *Status)) {
    if (Account)
      ++(Status ? Account->Cancelled : Account->Failed);
    if (Status)
      countMessage(Me, Account, Sent, Request.Ends.To, Request.Bytes[Sent], -1);
    return;
  }
  const Followed &Rest = restOf(Request);
  logArrival(Completing, Rest.Held);
  if (Rest.OfFile) {
    countFileAccess(Account, *Rest.OfFile, *Status);
  } else if (!ExchangesHaveStatus && Request.Ends.To != NoPeer) {
    countMessage(Me, Account, Received, Request.Ends.From, Request.Bytes[Received]);
    logArrival(Completing, ticketForMessage(MpiRole::Receiver, Request.Ends.From,
                                            Request.Ends.ReceiveTag, Rest.PostedTicks));
  } else if (Request.Ends.From != NoPeer) {
    countArrival(Completing, Account, transferOf(Request), *Status, Rest.PostedTicks);
  }
}

bool isCollective(const MpiAccount *Account) {
  return Account && Account->Kind == MpiKind::Collective;
}

/// A receive gets its ticket later, when its sender and tag are known.
Ticket ticketForStart(const Call &Starter, const MpiEnds &Ends, Channel *Collectives) {
  return Collectives ? takeTicket(Collectives, MpiRole::PostingMember, Starter.StartTicks)
                     : ticketForMessage(MpiRole::Sender, Ends.To, Ends.SendTag, Starter.StartTicks);
}

} // namespace

void startRequests() {
  MPI_Request Pair[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  for (MPI_Request &Each : Pair)
    PMPI_Isend(nullptr, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_SELF, &Each);
  AlreadyComplete = Pair[0] == Pair[1] ? Pair[0] : MPI_REQUEST_NULL;
  for (MPI_Request &Each : Pair)
    PMPI_Wait(&Each, MPI_STATUS_IGNORE);
}

void countStart(MpiThread &Me, MpiAccount *Account, const Transfer &Moved) {
  if (!Account || Account->Kind == MpiKind::PointToPoint)
    return countMessage(Me, Account, Sent, Moved.Ends.To, Moved.Bytes[Sent]);
  for (MpiDirection Direction : {Sent, Received})
    Account->Traffic[Direction].Bytes += Moved.Bytes[Direction];
}

void countArrival(const Call &Completing, MpiAccount *Account, const Transfer &Moved,
                  const MPI_Status &Status, uint64_t PostedTicks) {
  int32_t From = Moved.Ends.From;
  if (From == NoPeer)
    return;
  From = From == AnyPeer ? peerOf(Moved.Comm, Status.MPI_SOURCE) : From;
  countMessage(*Completing.Me, Account, Received, From, bytesIn(Status));
  logArrival(Completing, ticketForMessage(MpiRole::Receiver, From, Status.MPI_TAG, PostedTicks));
}

void countFileAccess(MpiAccount *Account, MpiDirection Direction, const MPI_Status &Status) {
  if (Account)
    Account->Traffic[Direction].Bytes += bytesIn(Status);
}

void noteRequest(const Call &Made, Form How, MPI_Request Handle, const Transfer &Moved) {
  Ticket Held;
  if (How == Form::Posted) {
    countStart(*Made.Me, Made.Account, Moved);
    Held = ticketForStart(Made, Moved.Ends, Moved.Collectives);
  }
  if (!isFollowed(Handle))
    return logArrival(Made, Held);
  Exclusive Guard(TableLock);
  MpiRequest *New = add(numberOf(Handle), /*IsMessage=*/false);
  if (!New)
    return;
  restOf(*New).Held = Held;
  restOf(*New).PostedTicks = Made.StartTicks;
  restOf(*New).Collectives = Moved.Collectives;
  restOf(*New).OfFile = Moved.OfFile;
  New->Account = Made.Account;
  New->Ends = Moved.Ends;
  New->Bytes[Sent] = Moved.Bytes[Sent];
  New->Bytes[Received] = Moved.Bytes[Received];
  if (Moved.Ends.From == AnyPeer) {
    New->Senders = Moved.Comm;
    rt::store(Moved.Comm->Users, Moved.Comm->Users + 1);
  }
  New->IsPersistent = How == Form::Persistent;
  rt::store(New->IsActive, How == Form::Posted);
}

void noteStart(const Call &Starter, MPI_Request Handle, MPI_Request NewHandle) {
  Exclusive Guard(TableLock);
  MpiRequest *&Link = find(numberOf(Handle));
  MpiRequest *Request = Link;
  if (!Request || !Request->IsPersistent)
    return;
  if (NewHandle != Handle) {
    Link = Request->Next;
    insert(*Request, numberOf(NewHandle));
  }
  // A collective's bytes stay with the call that says which collective it is.
  if (!isCollective(Request->Account))
    Request->Account = Starter.Account;
  restOf(*Request).Held = ticketForStart(Starter, Request->Ends, restOf(*Request).Collectives);
  restOf(*Request).PostedTicks = Starter.StartTicks;
  Request->IsCancelled = false;
  Request->IsActive = 1;
  if (Starter.Account)
    countStart(*Starter.Me, ownTwinOf(*Starter.Me, Request->Account), transferOf(*Request));
}

void noteCancel(MPI_Request Handle) {
  Exclusive Guard(TableLock);
  if (MpiRequest *Request = find(numberOf(Handle)))
    Request->IsCancelled = true;
}

void noteFree(const Call &Freeing, MPI_Request Handle) {
  bool HasOutcome = false;
  {
    Exclusive Guard(TableLock);
    const MpiRequest *Request = find(numberOf(Handle));
    HasOutcome =
        Request && Request->IsActive && (Request->Ends.From != NoPeer || Request->IsCancelled);
  }
  // This is the last chance to learn it. Asking may run the program's callbacks, so no lock is
  // held.
  int IsComplete = 0;
  MPI_Status Status;
  if (HasOutcome && PMPI_Request_get_status(Handle, &IsComplete, &Status) != MPI_SUCCESS)
    IsComplete = 0;

  Exclusive Guard(TableLock);
  MpiRequest *&Request = find(numberOf(Handle));
  if (!Request)
    return;
  if (IsComplete != 0)
    settle(Freeing, *Request, &Status);
  else if (HasOutcome && Request->Ends.From != NoPeer)
    if (MpiAccount *Account = ownTwinOf(*Freeing.Me, Request->Account))
      ++Account->Abandoned;
  drop(Request);
}

uint64_t latestSerial() { return rt::load(LatestSerial); }

void noteCompletion(const Call &Completing, MPI_Request Handle, uint64_t Serial,
                    const MPI_Status *Status) {
  if (!isFollowed(Handle))
    return;
  Exclusive Guard(TableLock);
  MpiRequest *&Request = find(numberOf(Handle), /*IsMessage=*/false, Serial);
  if (!Request)
    return;
  settle(Completing, *Request, Status);
  if (!Request->IsPersistent)
    drop(Request);
}

void noteMatch(MPI_Message Handle, const MpiEnds &Sender) {
  if (Handle == MPI_MESSAGE_NO_PROC)
    return;
  Exclusive Guard(TableLock);
  if (MpiRequest *New = add(numberOf(Handle), /*IsMessage=*/true))
    New->Ends = Sender;
}

MpiEnds takeMatch(MPI_Message Handle) {
  Exclusive Guard(TableLock);
  MpiRequest *&Match = find(numberOf(Handle), /*IsMessage=*/true);
  if (!Match)
    return {};
  MpiEnds Sender = Match->Ends;
  drop(Match);
  return Sender;
}

} // namespace tally::mpi
