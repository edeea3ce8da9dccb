// See totals.h.
//
// A rank cannot know whether the others will take part: they may lack the variable, or Tally. So
// no call here blocks, each step has a time limit, and all that MPI is given stays valid for good.

#include "rt/mpi/totals.h"

#include "rt/format/hash.h"
#include "rt/mpi/operations.h"
#include "rt/mpi/rank.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <unistd.h>

namespace tally::mpi {
namespace {

using namespace layout;
using rt::ForMpi;
using rt::MpiJobTotals;

static_assert(std::size(OperationNames) <= MpiJobTotals::MaxOperations);

uint64_t StartTicks;

uint64_t nsIn(uint64_t Ticks) {
  return static_cast<uint64_t>(static_cast<double>(Ticks) *
                               static_cast<double>(ForMpi.Profile()->NsPerTickQ32) / 0x1p32);
}

/// Long enough for ranks that finish late, yet a small part of the job's cost.
double patienceFor(uint64_t RunNs) {
  constexpr double LeastSeconds = 10;
  return std::max(LeastSeconds, static_cast<double>(RunNs) / 1e9 / 10);
}

/// While another rank works, MPI_Finalize would wait too, so that time does not count.
bool finishes(MPI_Request &Request, double Seconds) {
  constexpr useconds_t Nap = 200;
  constexpr double SecondsBetweenLooks = 1;
  double LastLook = PMPI_Wtime();
  double End = LastLook + Seconds;
  int IsDone = 0;
  while (PMPI_Test(&Request, &IsDone, MPI_STATUS_IGNORE) == MPI_SUCCESS && IsDone == 0) {
    double Now = PMPI_Wtime();
    if (Now > LastLook + SecondsBetweenLooks) {
      LastLook = Now;
      End = ForMpi.OthersAreWorking() ? Now + Seconds : End;
    }
    if (Now > End)
      break;
    usleep(Nap);
  }
  return IsDone != 0;
}

uint64_t hashOfHost() {
  const Text *Host = ForMpi.Profile()->Host;
  return Host ? hashBytes({charsOf(*Host), Host->Size}) : 0;
}

void add(MpiTraffic &Sum, const MpiTraffic &More) {
  Sum.Messages += More.Messages;
  Sum.Bytes += More.Bytes;
}

/// Hosts has a hash for each rank.
void addThread(const MpiThread &Thread, const uint64_t *Hosts, MpiJobTotals &Sum) {
  for (const MpiAccount *Each = Thread.NewestAccount; Each; Each = Each->Previous) {
    rt::MpiOperationTotals &Row = Sum.Operations[Each->Operation];
    Row.Calls += Each->Calls;
    Row.Ns += nsIn(Each->Ticks);
    for (MpiDirection Direction : {Sent, Received})
      Row.Bytes[Direction] += Each->Traffic[Direction].Bytes;
  }
  for (const MpiPeer *Each = Thread.NewestPeer; Each; Each = Each->Previous) {
    for (MpiDirection Direction : {Sent, Received})
      add(Sum.Traffic[Direction], Each->Traffic[Direction]);
    if (Each->Rank >= 0 && Hosts[Each->Rank] == Hosts[TheRank->Rank])
      add(Sum.SentWithinNodes, Each->Traffic[Sent]);
  }
}

bool gatherAndPrint(uint64_t RunNs, double Seconds) {
  static MPI_Request Step;
  static MPI_Comm Private;
  static MpiJobTotals Own;
  static MpiJobTotals Job;
  auto Succeeds = [&](int Result) { return Result == MPI_SUCCESS && finishes(Step, Seconds); };

  // If some rank stays away, a barrier is the least that can be left unfinished.
  auto *Hosts = static_cast<uint64_t *>(mapPages(sizeof(uint64_t) * numberOf(TheRank->Size)));
  if (!Hosts || !Succeeds(PMPI_Ibarrier(MPI_COMM_WORLD, &Step)) ||
      !Succeeds(PMPI_Comm_idup(MPI_COMM_WORLD, &Private, &Step)))
    return false;
  uint64_t *OwnHost = Hosts + TheRank->Rank;
  *OwnHost = hashOfHost();
  if (!Succeeds(
          PMPI_Iallgather(MPI_IN_PLACE, 1, MPI_UINT64_T, Hosts, 1, MPI_UINT64_T, Private, &Step)))
    return false;

  Own.Ranks = 1;
  Own.Nodes = std::find(Hosts, OwnHost, *OwnHost) == OwnHost ? 1 : 0;
  Own.RunNs = RunNs;
  Own.Others = ForMpi.SumOtherCalls(OperationNames, std::size(OperationNames));
  for (const MpiThread *Each = TheRank->NewestThread; Each; Each = Each->Previous)
    addThread(*Each, Hosts, Own);
  if (!Succeeds(PMPI_Ireduce(&Own, &Job, sizeof(Own) / sizeof(uint64_t), MPI_UINT64_T, MPI_SUM, 0,
                             Private, &Step)))
    return false;
  PMPI_Comm_free(&Private);
  if (TheRank->Rank == 0)
    ForMpi.PrintTotals(Job, OperationNames);
  return true;
}

int printJobTotals(MPI_Comm, int, void *, void *) {
  if (!TheRank)
    return MPI_SUCCESS;
  ForMpi.ShowWorking(false);
  // This also brings the length of a tick up to date.
  ForMpi.NoteLastWords();
  uint64_t RunNs = nsIn(ForMpi.ReadClock() - StartTicks);
  double Seconds = patienceFor(RunNs);
  if (gatherAndPrint(RunNs, Seconds))
    return MPI_SUCCESS;
  char Problem[160];
  std::snprintf(Problem, sizeof(Problem),
                "not every rank joined in TALLY_PRINT=mpi within %.0f s; the job's totals are not "
                "printed",
                Seconds);
  ForMpi.Warn(Problem, "build every rank with Tally and give each the variable (mpirun -x "
                       "TALLY_PRINT), or run `tally report --mpi`");
  return MPI_SUCCESS;
}

} // namespace

void planJobTotals(bool IsInInit) {
  StartTicks = ForMpi.ReadClock();
  // MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. So this follows
  // the program's own callbacks, whose messages count, and which other ranks may be waiting for.
  int Key = MPI_KEYVAL_INVALID;
  if (PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, printJobTotals, &Key, nullptr) ==
          MPI_SUCCESS &&
      PMPI_Comm_set_attr(MPI_COMM_SELF, Key, nullptr) == MPI_SUCCESS)
    ForMpi.ShowWorking(IsInInit);
}

} // namespace tally::mpi
