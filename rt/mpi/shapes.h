// What the wrappers do, for each shape of call in mpi_operations.def. Real is MPI's own function.
//
// Arguments may be invalid, and it is for the real call to say so. Before it, a shape only looks
// up the communicator; it asks about datatypes and reads results once the call has succeeded.

#ifndef TALLY_RT_MPI_SHAPES_H
#define TALLY_RT_MPI_SHAPES_H

#include "rt/mpi/completion.h"
#include "rt/mpi/requests.h"
#include "rt/mpi/volumes.h"

namespace tally::mpi::shapes {

/// One direction of a point-to-point call. A side that the call lacks is to MPI_PROC_NULL.
struct Side {
  int Rank = MPI_PROC_NULL;
  int Tag = 0;
  MPI_Count Count = 0;
  MPI_Datatype Type = MPI_DATATYPE_NULL;
};

[[gnu::always_inline]] inline Transfer between(MPI_Comm Handle, const Side &To, const Side &From) {
  Communicator *Comm = findCommunicator(Handle);
  return {{peerOf(Comm, To.Rank), To.Tag, peerOf(Comm, From.Rank),
           From.Tag == MPI_ANY_TAG ? layout::AnyTag : From.Tag},
          Comm};
}

/// Stands in for a status that the program ignores.
class KeptStatus {
public:
  explicit KeptStatus(MPI_Status *Given) : Used(Given == MPI_STATUS_IGNORE ? &Own : Given) {}
  KeptStatus(const KeptStatus &) = delete;
  KeptStatus &operator=(const KeptStatus &) = delete;
  MPI_Status *get() const { return Used; }

private:
  MPI_Status Own;
  MPI_Status *Used;
};

/// Run takes the status to fill in.
template <typename Action>
[[gnu::always_inline]] inline int block(Operation Op, MPI_Comm Comm, const Side &To,
                                        const Side &From, MPI_Status *Given, Action Run) {
  layout::MpiThread *Me = currentThread();
  Transfer Moved = between(Comm, To, From);
  KeptStatus Status(Given);
  Call This(Me, Op, Moved.Ends);
  if (This.end(Run(Status.get()))) {
    This.Awaited = Moved.Ends.To != layout::NoPeer && Moved.Ends.From != layout::NoPeer ? 2 : 1;
    if (Moved.Ends.To != layout::NoPeer) {
      countMessage(*Me, This.Account, layout::Sent, Moved.Ends.To, bytesOf(To.Count, To.Type));
      logMessage(This, layout::MpiRole::Sender, Moved.Ends.To, contextOf(Moved.Comm), To.Tag,
                 This.StartTicks);
    }
    if (Moved.Ends.From != layout::NoPeer) {
      int32_t Sender = countArrival(This, This.Account, Moved.Ends.From, Moved.Comm, *Status.get());
      logMessage(This, layout::MpiRole::Receiver, Sender, contextOf(Moved.Comm),
                 Status.get()->MPI_TAG, This.StartTicks);
    }
  }
  return This.Result;
}

template <typename Action>
[[gnu::always_inline]] inline int post(Operation Op, Form How, MPI_Comm Comm, const Side &To,
                                       const Side &From, const MPI_Request *Request, Action Run) {
  layout::MpiThread *Me = currentThread();
  Transfer Moved = between(Comm, To, From);
  Call This(Me, Op, Moved.Ends);
  if (This.end(Run())) {
    Moved.Bytes[layout::Sent] = Moved.Ends.To != layout::NoPeer ? bytesOf(To.Count, To.Type) : 0;
    Moved.Bytes[layout::Received] =
        Moved.Ends.From != layout::NoPeer ? bytesOf(From.Count, From.Type) : 0;
    noteRequest(This, How, *Request, Moved);
  }
  return This.Result;
}

//===--- Sends and receives ---------------------------------------------------------------===//

template <typename Fn>
int send(Operation Op, Fn Real, const void *Data, MPI_Count Count, MPI_Datatype Type, int To,
         int Tag, MPI_Comm Comm) {
  return block(Op, Comm, {To, Tag, Count, Type}, {}, MPI_STATUS_IGNORE,
               [&](MPI_Status *) { return Real(Data, Count, Type, To, Tag, Comm); });
}

template <Form How = Form::Posted, typename Fn>
int postSend(Operation Op, Fn Real, const void *Data, MPI_Count Count, MPI_Datatype Type, int To,
             int Tag, MPI_Comm Comm, MPI_Request *Request) {
  return post(Op, How, Comm, {To, Tag, Count, Type}, {}, Request,
              [&] { return Real(Data, Count, Type, To, Tag, Comm, Request); });
}

template <typename... Types> int prepareSend(Types... Arguments) {
  return postSend<Form::Persistent>(Arguments...);
}

template <typename Fn>
int receive(Operation Op, Fn Real, void *Room, MPI_Count Count, MPI_Datatype Type, int From,
            int Tag, MPI_Comm Comm, MPI_Status *Given) {
  return block(Op, Comm, {}, {From, Tag}, Given, [&](MPI_Status *Status) {
    return Real(Room, Count, Type, From, Tag, Comm, Status);
  });
}

template <Form How = Form::Posted, typename Fn>
int postReceive(Operation Op, Fn Real, void *Room, MPI_Count Count, MPI_Datatype Type, int From,
                int Tag, MPI_Comm Comm, MPI_Request *Request) {
  return post(Op, How, Comm, {}, {From, Tag}, Request,
              [&] { return Real(Room, Count, Type, From, Tag, Comm, Request); });
}

template <typename... Types> int prepareReceive(Types... Arguments) {
  return postReceive<Form::Persistent>(Arguments...);
}

template <typename Fn>
int preparePartitionedSend(Operation Op, Fn Real, const void *Data, int Parts, MPI_Count Count,
                           MPI_Datatype Type, int To, int Tag, MPI_Comm Comm, MPI_Info Info,
                           MPI_Request *Request) {
  // Some MPIs declare the data as writable.
  return post(Op, Form::Persistent, Comm, {To, Tag, Parts * Count, Type}, {}, Request, [&] {
    return Real(const_cast<void *>(Data), Parts, Count, Type, To, Tag, Comm, Info, Request);
  });
}

template <typename Fn>
int preparePartitionedReceive(Operation Op, Fn Real, void *Room, int Parts, MPI_Count Count,
                              MPI_Datatype Type, int From, int Tag, MPI_Comm Comm, MPI_Info Info,
                              MPI_Request *Request) {
  return post(Op, Form::Persistent, Comm, {}, {From, Tag}, Request,
              [&] { return Real(Room, Parts, Count, Type, From, Tag, Comm, Info, Request); });
}

template <typename Fn>
int exchange(Operation Op, Fn Real, const void *Data, MPI_Count Count, MPI_Datatype Type, int To,
             int Tag, void *Room, MPI_Count RoomCount, MPI_Datatype RoomType, int From, int FromTag,
             MPI_Comm Comm, MPI_Status *Given) {
  return block(Op, Comm, {To, Tag, Count, Type}, {From, FromTag}, Given, [&](MPI_Status *Status) {
    return Real(Data, Count, Type, To, Tag, Room, RoomCount, RoomType, From, FromTag, Comm, Status);
  });
}

template <typename Fn>
int exchangeInPlace(Operation Op, Fn Real, void *Data, MPI_Count Count, MPI_Datatype Type, int To,
                    int Tag, int From, int FromTag, MPI_Comm Comm, MPI_Status *Given) {
  return block(Op, Comm, {To, Tag, Count, Type}, {From, FromTag}, Given, [&](MPI_Status *Status) {
    return Real(Data, Count, Type, To, Tag, From, FromTag, Comm, Status);
  });
}

template <typename Fn>
int postExchange(Operation Op, Fn Real, const void *Data, MPI_Count Count, MPI_Datatype Type,
                 int To, int Tag, void *Room, MPI_Count RoomCount, MPI_Datatype RoomType, int From,
                 int FromTag, MPI_Comm Comm, MPI_Request *Request) {
  return post(Op, Form::Posted, Comm, {To, Tag, Count, Type}, {From, FromTag, RoomCount, RoomType},
              Request, [&] {
                return Real(Data, Count, Type, To, Tag, Room, RoomCount, RoomType, From, FromTag,
                            Comm, Request);
              });
}

template <typename Fn>
int postExchangeInPlace(Operation Op, Fn Real, void *Data, MPI_Count Count, MPI_Datatype Type,
                        int To, int Tag, int From, int FromTag, MPI_Comm Comm,
                        MPI_Request *Request) {
  return post(Op, Form::Posted, Comm, {To, Tag, Count, Type}, {From, FromTag, Count, Type}, Request,
              [&] { return Real(Data, Count, Type, To, Tag, From, FromTag, Comm, Request); });
}

//===--- Probes, and the receives of what they match --------------------------------------===//

/// Flag is null if the call blocks, and Message if it matches nothing. Run takes the status.
template <typename Action>
int look(Operation Op, int From, int Tag, MPI_Comm Comm, const int *Flag,
         const MPI_Message *Message, MPI_Status *Given, Action Run) {
  layout::MpiThread *Me = currentThread();
  KeptStatus Status(Given);
  Call This(Me, Op, between(Comm, {}, {From, Tag}).Ends);
  if (!This.end(Run(Status.get())))
    return This.Result;
  if (Flag && *Flag == 0) {
    This.noteMiss();
    return This.Result;
  }
  Transfer Found = between(Comm, {}, {Status.get()->MPI_SOURCE, Status.get()->MPI_TAG});
  Ticket Held;
  numberMessage(Held, layout::MpiRole::Prober, Found.Ends.From, contextOf(Found.Comm),
                Found.Ends.ReceiveTag, This.WaitingSince, Message ? 1 : 0);
  This.Awaited = 1;
  logArrival(This, Held);
  if (Message)
    noteMatch(*Message, {Found.Ends, Held});
  return This.Result;
}

template <typename Fn>
int probe(Operation Op, Fn Real, int From, int Tag, MPI_Comm Comm, MPI_Status *Given) {
  return look(Op, From, Tag, Comm, nullptr, nullptr, Given,
              [&](MPI_Status *Status) { return Real(From, Tag, Comm, Status); });
}

template <typename Fn>
int pollProbe(Operation Op, Fn Real, int From, int Tag, MPI_Comm Comm, int *Flag,
              MPI_Status *Given) {
  return look(Op, From, Tag, Comm, Flag, nullptr, Given,
              [&](MPI_Status *Status) { return Real(From, Tag, Comm, Flag, Status); });
}

template <typename Fn>
int match(Operation Op, Fn Real, int From, int Tag, MPI_Comm Comm, MPI_Message *Message,
          MPI_Status *Given) {
  return look(Op, From, Tag, Comm, nullptr, Message, Given,
              [&](MPI_Status *Status) { return Real(From, Tag, Comm, Message, Status); });
}

template <typename Fn>
int pollMatch(Operation Op, Fn Real, int From, int Tag, MPI_Comm Comm, int *Flag,
              MPI_Message *Message, MPI_Status *Given) {
  return look(Op, From, Tag, Comm, Flag, Message, Given,
              [&](MPI_Status *Status) { return Real(From, Tag, Comm, Flag, Message, Status); });
}

template <typename Fn>
int receiveMatched(Operation Op, Fn Real, void *Room, MPI_Count Count, MPI_Datatype Type,
                   MPI_Message *Message, MPI_Status *Given) {
  layout::MpiThread *Me = currentThread();
  Match Found = Me && Message ? takeMatch(*Message) : Match();
  KeptStatus Status(Given);
  Call This(Me, Op, Found.Sender);
  if (This.end(Real(Room, Count, Type, Message, Status.get()))) {
    countArrival(This, This.Account, Found.Sender.From, nullptr, *Status.get());
    This.Awaited = 1;
    logArrival(This, Found.Held);
  }
  return This.Result;
}

template <typename Fn>
int postMatched(Operation Op, Fn Real, void *Room, MPI_Count Count, MPI_Datatype Type,
                MPI_Message *Message, MPI_Request *Request) {
  layout::MpiThread *Me = currentThread();
  Match Found = Me && Message ? takeMatch(*Message) : Match();
  Transfer Moved = {Found.Sender};
  Moved.Matched = &Found.Held;
  Call This(Me, Op, Moved.Ends);
  if (This.end(Real(Room, Count, Type, Message, Request)))
    noteRequest(This, Form::Posted, *Request, Moved);
  return This.Result;
}

//===--- Requests -------------------------------------------------------------------------===//

template <typename Fn> int startOne(Operation Op, Fn Real, MPI_Request *Request) {
  Completion This(Op, 1, Request, MPI_STATUS_IGNORE);
  return This.endStart(Real(Request));
}

template <typename Fn> int startAll(Operation Op, Fn Real, int Count, MPI_Request *Requests) {
  Completion This(Op, Count, Requests, MPI_STATUSES_IGNORE);
  return This.endStart(Real(Count, Requests));
}

template <typename Fn>
int waitOne(Operation Op, Fn Real, MPI_Request *Request, MPI_Status *Status) {
  Completion This(Op, 1, Request, Status);
  return This.endAll(Real(Request, This.statuses()));
}

template <typename Fn>
int testOne(Operation Op, Fn Real, MPI_Request *Request, int *Flag, MPI_Status *Status) {
  Completion This(Op, 1, Request, Status);
  return This.endAll(Real(Request, Flag, This.statuses()), Flag);
}

template <typename Fn>
int waitAll(Operation Op, Fn Real, int Count, MPI_Request *Requests, MPI_Status *Statuses) {
  Completion This(Op, Count, Requests, Statuses);
  return This.endAll(Real(Count, Requests, This.statuses()));
}

template <typename Fn>
int testAll(Operation Op, Fn Real, int Count, MPI_Request *Requests, int *Flag,
            MPI_Status *Statuses) {
  Completion This(Op, Count, Requests, Statuses);
  return This.endAll(Real(Count, Requests, Flag, This.statuses()), Flag);
}

template <typename Fn>
int waitAny(Operation Op, Fn Real, int Count, MPI_Request *Requests, int *Index,
            MPI_Status *Status) {
  Completion This(Op, Count, Requests, Status);
  return This.endAny(Real(Count, Requests, Index, This.statuses()), Index);
}

template <typename Fn>
int testAny(Operation Op, Fn Real, int Count, MPI_Request *Requests, int *Index, int *Flag,
            MPI_Status *Status) {
  Completion This(Op, Count, Requests, Status);
  return This.endAny(Real(Count, Requests, Index, Flag, This.statuses()), Index, Flag);
}

template <typename Fn>
int completeSome(Operation Op, Fn Real, int Count, MPI_Request *Requests, int *DoneCount,
                 int *Indices, MPI_Status *Statuses) {
  Completion This(Op, Count, Requests, Statuses);
  return This.endSome(Real(Count, Requests, DoneCount, Indices, This.statuses()), DoneCount,
                      Indices);
}

template <typename Fn> int cancel(Operation Op, Fn Real, MPI_Request *Request) {
  Call This(currentThread(), Op);
  // Another thread may be waiting for the request, and return before this call does.
  if (This.Me && Request)
    noteCancel(*Request);
  This.end(Real(Request));
  return This.Result;
}

template <typename Fn> int freeRequest(Operation Op, Fn Real, MPI_Request *Request) {
  Call This(currentThread(), Op);
  if (This.Me && Request)
    noteFree(This, *Request);
  This.end(Real(Request));
  return This.Result;
}

//===--- Collectives ----------------------------------------------------------------------===//

constexpr int NoRoot = MPI_PROC_NULL;

/// All of a collective's wrapper but the real call and the volume, of which there are many.
class Collective {
public:
  Collective(Operation Op, MPI_Comm Handle, int Root);

  /// Whether the volume is wanted.
  bool end(int Returned) { return This.end(Returned) && Comm; }
  const Communicator &communicator() const { return *Comm; }
  /// Request is null if the call blocks.
  void count(volumes::Volume Moved, Form How, const MPI_Request *Request);
  int result() const { return This.Result; }

private:
  layout::MpiThread *Me = currentThread();
  Communicator *Comm;
  layout::MpiEnds Ends;
  Call This;
};

} // namespace tally::mpi::shapes

#endif
