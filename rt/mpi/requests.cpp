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
  Ticket Held;    // of a send or a collective
  Ticket Receipt; // of a receive without wildcards
  uint64_t PostedTicks;
  uint32_t Context;
  Group *Members;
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
  const Followed &Rest = restOf(Request);
  if (!Status || wasCancelled(Request, *Status)) {
    if (Account)
      ++(Status ? Account->Cancelled : Account->Failed);
    if (Status) {
      countMessage(Me, Account, Sent, Request.Ends.To, Request.Bytes[Sent], -1);
      returnTicket(Rest.Held);
      returnTicket(Rest.Receipt);
    }
    return;
  }
  logArrival(Completing, Rest.Held);
  int32_t From = Request.Ends.From;
  int Tag = Request.Ends.ReceiveTag;
  if (Rest.OfFile)
    countFileAccess(Account, *Rest.OfFile, *Status);
  if (From == NoPeer)
    return;
  if (!ExchangesHaveStatus && Request.Ends.To != NoPeer) {
    countMessage(Me, Account, Received, From, Request.Bytes[Received]);
  } else {
    From = countArrival(Completing, Account, From, sendersOf(Request), *Status);
    Tag = Status->MPI_TAG;
  }
  if (Rest.Receipt.On)
    logArrival(Completing, Rest.Receipt);
  else
    logMessage(Completing, MpiRole::Receiver, From, Rest.Context, Tag, Rest.PostedTicks);
}

bool isCollective(const MpiAccount *Account) {
  return Account && Account->Kind == MpiKind::Collective;
}

void numberOutgoing(Ticket &Into, const Call &Starter, const MpiEnds &Ends, uint32_t Context,
                    Group *Members) {
  if (Members)
    numberCollective(Into, Members, MpiRole::PostingMember, Starter.StartTicks);
  else
    numberMessage(Into, MpiRole::Sender, Ends.To, Context, Ends.SendTag, Starter.StartTicks);
}

/// A receive with a wildcard gets its number later, when its sender and tag are known.
void numberStart(const Call &Starter, Followed &Request) {
  const MpiEnds &Ends = Request.Ends;
  Request.PostedTicks = Starter.StartTicks;
  numberOutgoing(Request.Held, Starter, Ends, Request.Context, Request.Members);
  numberMessage(Request.Receipt, MpiRole::Receiver, Ends.ReceiveTag == AnyTag ? AnyPeer : Ends.From,
                Request.Context, Ends.ReceiveTag, Starter.StartTicks);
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

void countFileAccess(MpiAccount *Account, MpiDirection Direction, const MPI_Status &Status) {
  if (Account)
    Account->Traffic[Direction].Bytes += bytesIn(Status);
}

void noteRequest(const Call &Made, Form How, MPI_Request Handle, const Transfer &Moved) {
  if (How == Form::Posted)
    countStart(*Made.Me, Made.Account, Moved);
  if (!isFollowed(Handle)) {
    Ticket Held;
    if (How == Form::Posted)
      numberOutgoing(Held, Made, Moved.Ends, contextOf(Moved.Comm), Moved.Members);
    return logArrival(Made, Held);
  }
  Exclusive Guard(TableLock);
  MpiRequest *New = add(numberOf(Handle), /*IsMessage=*/false);
  if (!New)
    return;
  copyEnds(New->Ends, Moved.Ends);
  Followed &Rest = restOf(*New);
  Rest.Context = contextOf(Moved.Comm);
  Rest.Members = Moved.Members;
  Rest.OfFile = Moved.OfFile;
  if (Moved.Matched) {
    Rest.Held.On = nullptr;
    Rest.Receipt = *Moved.Matched;
  } else if (How == Form::Posted) {
    numberStart(Made, Rest);
  }
  New->Account = Made.Account;
  New->Bytes[Sent] = Moved.Bytes[Sent];
  New->Bytes[Received] = Moved.Bytes[Received];
  if (Moved.Ends.From == AnyPeer || (Moved.Members && How == Form::Persistent)) {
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
  numberStart(Starter, restOf(*Request));
  Request->IsCancelled = false;
  Request->IsActive = 1;
  if (Starter.Account)
    countStart(*Starter.Me, ownTwinOf(*Starter.Me, Request->Account),
               {Request->Ends, nullptr, {Request->Bytes[Sent], Request->Bytes[Received]}});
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

void noteMatch(MPI_Message Handle, const Match &Found) {
  if (Handle == MPI_MESSAGE_NO_PROC)
    return;
  Exclusive Guard(TableLock);
  if (MpiRequest *New = add(numberOf(Handle), /*IsMessage=*/true)) {
    New->Ends = Found.Sender;
    restOf(*New).Receipt = Found.Held;
  }
}

Match takeMatch(MPI_Message Handle) {
  Exclusive Guard(TableLock);
  MpiRequest *&Message = find(numberOf(Handle), /*IsMessage=*/true);
  if (!Message)
    return {};
  Match Found = {Message->Ends, restOf(*Message).Receipt};
  Found.Held.Role = MpiRole::Receiver;
  drop(Message);
  return Found;
}

} // namespace tally::mpi
