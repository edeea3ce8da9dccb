// Point-to-point messages on 4 ranks, in every way that MPI has. Each rank sends to the next, and
// always offers more room than the message needs.

#include <assert.h>
#include <mpi.h>

#define PART __attribute__((noinline)) void
#define WORLD MPI_COMM_WORLD

enum { Room = 4096, Many = 40 };
static int Rank, Next, Previous;
static char Out[Room], In[Many][Room];

PART blocking(void) {
  MPI_Datatype Strided; // 24 bytes of data in an extent of 48
  MPI_Type_vector(3, 2, 5, MPI_INT, &Strided);
  MPI_Type_commit(&Strided);
  MPI_Send(Out, 2, Strided, Next, 0, WORLD);
  MPI_Recv(In, 100, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
  // CHECK-DAG: site MPI_Send blocking:[[#@LINE-2]] calls=4 sent=4/192 received=0/0
  // CHECK-DAG: rank 3 MPI_Recv blocking:[[#@LINE-2]] calls=1 sent=0/0 received=1/48

  // The type is gone by the time that the receive completes, and the message ends inside one.
  MPI_Request Request;
  MPI_Irecv(In, 9, Strided, Previous, 1, WORLD, &Request);
  MPI_Type_free(&Strided);
  MPI_Ssend(Out, 7, MPI_INT, Next, 1, WORLD);
  MPI_Wait(&Request, MPI_STATUS_IGNORE);
  // CHECK-DAG: site MPI_Irecv blocking:[[#@LINE-4]] calls=4 sent=0/0 received=4/112
  // CHECK-DAG: site MPI_Wait blocking:[[#@LINE-2]] calls=4 sent=0/0 received=0/0

  MPI_Status Status;
  MPI_Sendrecv(Out, 0, MPI_INT, Next, 2, In, 9, MPI_INT, Previous, 2, WORLD, &Status);
  assert(Status.MPI_SOURCE == Previous && Status.MPI_TAG == 2);
  MPI_Sendrecv_replace(In, 129, MPI_CHAR, Next, 3, Previous, 3, WORLD, MPI_STATUS_IGNORE);
  // CHECK-DAG: sizes MPI_Sendrecv 0=4/4
  // CHECK-DAG: sizes MPI_Sendrecv_replace 256=4/4
}

PART nobody(void) {
  MPI_Request Requests[2];
  MPI_Send(Out, 8, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  MPI_Recv(In, 8, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Isend(Out, 8, MPI_INT, MPI_PROC_NULL, 0, WORLD, &Requests[0]);
  MPI_Irecv(In, 8, MPI_INT, MPI_PROC_NULL, 0, WORLD, &Requests[1]);
  MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
  // CHECK-DAG: site MPI_Send nobody:{{.*}} calls=4 sent=0/0 received=0/0
  // CHECK-DAG: site MPI_Recv nobody:{{.*}} calls=4 sent=0/0 received=0/0
  // CHECK-DAG: site MPI_Isend nobody:{{.*}} calls=4 sent=0/0 received=0/0
  // CHECK-DAG: site MPI_Irecv nobody:{{.*}} calls=4 sent=0/0 received=0/0
}

// Returns how many requests one call of a Wait or Test function has completed.
static int completeSome(int Way, int Count, MPI_Request *Requests, int Done) {
  int Flag = 1;
  int Index = 0;
  int Indices[2 * Many];
  MPI_Status Statuses[2 * Many];
  switch (Way) {
  case 0:
    MPI_Waitall(Count, Requests, MPI_STATUSES_IGNORE);
    return Count;
  case 1:
    MPI_Testall(Count, Requests, &Flag, Statuses);
    return Flag ? Count : 0;
  case 2:
    MPI_Waitany(Count, Requests, &Index, MPI_STATUS_IGNORE);
    return 1;
  case 3:
    MPI_Testany(Count, Requests, &Index, &Flag, Statuses);
    return Flag;
  case 4:
    MPI_Waitsome(Count, Requests, &Index, Indices, Statuses);
    return Index;
  case 5:
    MPI_Testsome(Count, Requests, &Index, Indices, MPI_STATUSES_IGNORE);
    return Index;
  default:
    MPI_Test(&Requests[Done], &Flag, MPI_STATUS_IGNORE);
    return Flag;
  }
}

// Each of 7 ways completes messages of 1 to 40 bytes, 820 in all, with the handles of the last.
PART families(void) {
  for (int Way = 0; Way < 7; ++Way) {
    MPI_Request Requests[2 * Many];
    for (int I = 0; I < Many; ++I) {
      MPI_Irecv(In[I], Room, MPI_CHAR, Previous, I, WORLD, &Requests[I]);
      MPI_Isend(Out, I + 1, MPI_CHAR, Next, I, WORLD, &Requests[Many + I]);
    }
    for (int Done = 0; Done < 2 * Many;)
      Done += completeSome(Way, 2 * Many, Requests, Done);
  }
  // CHECK-DAG: site MPI_Irecv families:{{.*}} calls=1120 sent=0/0 received=1120/22960
  // CHECK-DAG: site MPI_Isend families:{{.*}} calls=1120 sent=1120/22960 received=0/0
  // CHECK-DAG: sizes MPI_Isend 1=28/0 2=28/0 4=56/0 8=112/0 16=224/0 32=448/0 64=224/0{{$}}
}

PART persistent(void) {
  MPI_Request Requests[2];
  MPI_Recv_init(In, Room, MPI_CHAR, MPI_ANY_SOURCE, 50, WORLD, &Requests[0]);
  MPI_Send_init(Out, 10, MPI_CHAR, Next, 50, WORLD, &Requests[1]);
  for (int Round = 0; Round < 3; ++Round) {
    MPI_Startall(2, Requests);
    MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
    MPI_Wait(&Requests[0], MPI_STATUS_IGNORE); // it is inactive by now
  }
  for (int I = 0; I < 2; ++I)
    MPI_Request_free(&Requests[I]);
  // CHECK-DAG: op MPI_Startall calls=12 sent=12/120 received=12/120{{$}}
  // CHECK-DAG: op MPI_Recv_init calls=4 sent=0/0 received=0/0{{$}}

  // A buffered send is complete, and can start again, while its data is still under way.
  enum { Large = 1 << 17 };
  static char Data[Large], Buffer[3 * Large];
  MPI_Buffer_attach(Buffer, sizeof(Buffer));
  MPI_Bsend_init(Data, Large, MPI_CHAR, Next, 51, WORLD, Requests);
  for (int Round = 0; Round < 2; ++Round) {
    MPI_Start(Requests);
    MPI_Wait(Requests, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(Requests);
  for (int Round = 0; Round < 2; ++Round)
    MPI_Recv(Data, Large, MPI_CHAR, Previous, 51, WORLD, MPI_STATUS_IGNORE);
  // CHECK-DAG: site MPI_Start persistent:{{.*}} calls=8 sent=8/1048576 received=0/0
}

PART matched(void) {
  MPI_Message Message;
  MPI_Request Request;
  MPI_Send(Out, 5, MPI_CHAR, Next, 60, WORLD);
  MPI_Send(Out, 6, MPI_CHAR, Next, 61, WORLD);
  MPI_Probe(Previous, 60, WORLD, MPI_STATUS_IGNORE);
  MPI_Mprobe(MPI_ANY_SOURCE, 60, WORLD, &Message, MPI_STATUS_IGNORE);
  MPI_Mrecv(In, Room, MPI_CHAR, &Message, MPI_STATUS_IGNORE);
  for (int Flag = 0; !Flag;)
    MPI_Improbe(MPI_ANY_SOURCE, 61, WORLD, &Flag, &Message, MPI_STATUS_IGNORE);
  MPI_Imrecv(In, Room, MPI_CHAR, &Message, &Request);
  MPI_Wait(&Request, MPI_STATUS_IGNORE);
  MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &Message, MPI_STATUS_IGNORE);
  MPI_Mrecv(In, Room, MPI_CHAR, &Message, MPI_STATUS_IGNORE);
  // CHECK-DAG: op MPI_Probe calls=4 sent=0/0 received=0/0
  // CHECK-DAG: op MPI_Mrecv calls=8 sent=0/0 received=4/20
  // CHECK-DAG: op MPI_Imrecv calls=4 sent=0/0 received=4/24
}

PART givenUp(void) {
  MPI_Request Request;
  MPI_Irecv(In, Room, MPI_CHAR, Previous, 70, WORLD, &Request);
  MPI_Cancel(&Request);
  MPI_Wait(&Request, MPI_STATUS_IGNORE);
  // CHECK-DAG: site MPI_Irecv givenUp:[[#@LINE-3]] calls=4 sent=0/0 received=0/0 cancelled=4

  MPI_Send(Out, 9, MPI_CHAR, Next, 71, WORLD);
  MPI_Irecv(In, Room, MPI_CHAR, Previous, 71, WORLD, &Request);
  for (int Flag = 0; !Flag;)
    MPI_Request_get_status(Request, &Flag, MPI_STATUS_IGNORE);
  MPI_Request_free(&Request);
  // CHECK-DAG: site MPI_Irecv givenUp:[[#@LINE-4]] calls=4 sent=0/0 received=4/36{{$}}

  // These stay on their rank, and are never seen to arrive.
  MPI_Irecv(In, Room, MPI_CHAR, Rank, 72, WORLD, &Request);
  MPI_Request_free(&Request);
  MPI_Ssend(Out, 3, MPI_CHAR, Rank, 72, WORLD);
  // CHECK-DAG: site MPI_Irecv givenUp:[[#@LINE-3]] calls=4 sent=0/0 received=0/0 abandoned=4
}

PART failing(void) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  assert(MPI_Send(Out, 1, MPI_INT, 99, 0, WORLD) != MPI_SUCCESS);
  assert(MPI_Send(Out, 1, MPI_DATATYPE_NULL, Next, 0, WORLD) != MPI_SUCCESS);
  // CHECK-DAG: site MPI_Send failing:[[#@LINE-2]] calls=4 sent=0/0 received=0/0 failed=4
  // CHECK-DAG: site MPI_Send failing:[[#@LINE-2]] calls=4 sent=0/0 received=0/0 failed=4

  // The second message is too long for its receive.
  MPI_Request Requests[2];
  MPI_Send(Out, 2, MPI_CHAR, Rank, 80, WORLD);
  MPI_Send(Out, 20, MPI_CHAR, Rank, 81, WORLD);
  for (int I = 0; I < 2; ++I)
    MPI_Irecv(In[I], 10, MPI_CHAR, Rank, 80 + I, WORLD, &Requests[I]);
  int Result = MPI_SUCCESS;
  for (int Flag = 0; !Flag && Result == MPI_SUCCESS;)
    Result = MPI_Testall(2, Requests, &Flag, MPI_STATUSES_IGNORE);
  assert(Result != MPI_SUCCESS);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
  // CHECK-DAG: site MPI_Irecv failing:{{.*}} calls=8 sent=0/0 received=4/8 failed=4
}

// Only here does a rank send to any but the next and itself.
PART communicators(void) {
  MPI_Comm Comm;
  MPI_Request Requests[2];
  // The second has the handle of the first, and other ranks. Both are freed before the wait.
  for (int Round = 0; Round < 2; ++Round) {
    MPI_Comm_split(WORLD, Round == 0 ? Rank % 2 : 0, -Rank, &Comm);
    int To = Round == 0 ? Rank / 2 : (4 - Rank) % 4;
    MPI_Irecv(In, Room, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, Comm, &Requests[0]);
    MPI_Issend(Out, 1000 + (100 * Round) + Rank, MPI_CHAR, To, 0, Comm, &Requests[1]);
    MPI_Comm_free(&Comm);
    MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
  }
  MPI_Comm Half;
  MPI_Comm_split(WORLD, Rank / 2, Rank, &Half);
  MPI_Intercomm_create(Half, 0, WORLD, Rank < 2 ? 2 : 0, 90, &Comm);
  if (Rank == 1)
    MPI_Send(Out, 7, MPI_CHAR, 1, 0, Comm);
  if (Rank == 3)
    MPI_Recv(In, Room, MPI_CHAR, MPI_ANY_SOURCE, 0, Comm, MPI_STATUS_IGNORE);
  MPI_Comm_free(&Comm);
  MPI_Comm_free(&Half);
  // CHECK-DAG: pair 0>2 sent=1/1000 received=1/1000 within_node
  // CHECK-DAG: pair 1>3 sent=2/1008 received=2/1008 within_node
  // CHECK-DAG: pair 0>3 sent=1/1100 received=1/1100 within_node
  // CHECK-DAG: pair 2>1 sent=1/1102 received=1/1102 within_node
  // CHECK-DAG: op MPI_Comm_split calls=12 sent=0/0 received=0/0
}

PART paused(void) {
  MPI_Pcontrol(0);
  MPI_Bcast(Out, 1, MPI_INT, 0, WORLD);
  MPI_Sendrecv(Out, 1, MPI_INT, Next, 0, In, 1, MPI_INT, Previous, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Pcontrol(1);
  MPI_Barrier(WORLD);
  // CHECK-DAG: op MPI_Sendrecv calls=4 sent=4/0 received=4/0
  // CHECK-DAG: op MPI_Barrier calls=4
}

// Threads send to their own rank, so that they swap handles quickly. Some receives are completed
// by another thread than the one that posted them.
PART threads(void) {
  MPI_Request Late[3];
#pragma omp parallel for num_threads(3)
  for (int Tag = 0; Tag < 3; ++Tag) {
    for (int Round = 0; Round < 500; ++Round) {
      MPI_Request Request;
      MPI_Irecv(In[Tag], Room, MPI_CHAR, 0, Tag, MPI_COMM_SELF, &Request);
      MPI_Rsend(Out, Tag + 1, MPI_CHAR, 0, Tag, MPI_COMM_SELF);
      MPI_Wait(&Request, MPI_STATUS_IGNORE);
    }
    MPI_Irecv(In[Tag], Room, MPI_CHAR, 0, Tag, MPI_COMM_SELF, &Late[Tag]);
    MPI_Rsend(Out, 100, MPI_CHAR, 0, Tag, MPI_COMM_SELF);
  }
  MPI_Waitall(3, Late, MPI_STATUSES_IGNORE);
  // CHECK-DAG: site MPI_Irecv {{.*}}:[[#@LINE-8]] calls=6000 sent=0/0 received=6000/12000
  // CHECK-DAG: site MPI_Irecv {{.*}}:[[#@LINE-5]] calls=12 sent=0/0 received=12/1200
  // CHECK-DAG: pair 2>2 sent=1506/3325 received=1504/3302
}

#if MPI_VERSION >= 4
PART sinceMpi4(void) {
  MPI_Request Requests[2];
  MPI_Send_c(Out, 11, MPI_CHAR, Next, 95, WORLD);
  MPI_Recv_c(In, Room, MPI_CHAR, Previous, 95, WORLD, MPI_STATUS_IGNORE);
  // MPI4-DAG: op MPI_Recv_c calls=4 sent=0/0 received=4/44

  MPI_Isendrecv(Out, 13, MPI_CHAR, Next, 96, In, 13, MPI_CHAR, Previous, 96, WORLD, Requests);
  MPI_Wait(Requests, MPI_STATUS_IGNORE);
  // MPI4-DAG: op MPI_Isendrecv calls=4 sent=4/52 received=4/52

  MPI_Precv_init(In, 2, 3, MPI_INT, Previous, 97, WORLD, MPI_INFO_NULL, &Requests[0]);
  MPI_Psend_init(Out, 2, 3, MPI_INT, Next, 97, WORLD, MPI_INFO_NULL, &Requests[1]);
  for (int I = 0; I < 2; ++I)
    MPI_Start(&Requests[I]);
  MPI_Pready_range(0, 1, Requests[1]);
  MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
  for (int I = 0; I < 2; ++I)
    MPI_Request_free(&Requests[I]);
  // MPI4-DAG: site MPI_Start sinceMpi4:{{.*}} calls=8 sent=4/96 received=4/96
}
#endif

int main(void) {
  int Level = 0;
  MPI_Init_thread(0, 0, MPI_THREAD_MULTIPLE, &Level);
  MPI_Query_thread(&Level);
  assert(Level == MPI_THREAD_MULTIPLE);
  MPI_Comm_rank(WORLD, &Rank);
  Next = (Rank + 1) % 4;
  Previous = (Rank + 3) % 4;
  blocking();
  nobody();
  families();
  persistent();
  matched();
  givenUp();
  failing();
  communicators();
  paused();
  threads();
#if MPI_VERSION >= 4
  sinceMpi4();
#endif
  MPI_Finalize();
}
