// See rank.h.

#include "rt/mpi/rank.h"

#include "rt/about/exports.h"
#include "rt/include/tally/tally.h"
#include "rt/mpi/arrivals.h"
#include "rt/mpi/communicators.h"
#include "rt/mpi/facts.h"
#include "rt/mpi/requests.h"
#include "rt/mpi/totals.h"
#include "rt/store/sections.h"
#include "rt/store/settings.h"

#include <pthread.h>
#include <sys/mman.h>

namespace tally::mpi {

using layout::MpiStage;
using rt::ForMpi;

layout::MpiRank *TheRank;
const layout::Header *TheProfile;
bool IsThreaded;
bool IsTimed;
bool IsPaused;

namespace {

uint32_t StartLock;
bool HasStarted;
uint64_t InitTicks;

bool isLive() {
  int IsInitialized = 0;
  int IsFinalized = 0;
  PMPI_Initialized(&IsInitialized);
  PMPI_Finalized(&IsFinalized);
  return IsInitialized != 0 && IsFinalized == 0;
}

void openRecords(layout::Header &Profile, bool IsInInit) {
  auto *New = allocate<layout::MpiRank>();
  if (!New)
    return;
  PMPI_Comm_rank(MPI_COMM_WORLD, &New->Rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &New->Size);
  rt::addSection(Profile.Sections, *New);
  MPI_Comm Parent = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&Parent);
  rt::noteRank(New->Rank, New->Size, Parent != MPI_COMM_NULL);

  int ThreadLevel = MPI_THREAD_SINGLE;
  PMPI_Query_thread(&ThreadLevel);
  IsThreaded = ThreadLevel == MPI_THREAD_MULTIPLE;
  TheProfile = &Profile;
  IsTimed = Profile.Mode != layout::Timing::Off;
  noteLibraryFacts(ThreadLevel);
  startArrivals(Profile, New->Size, InitTicks);
  startCommunicators();
  startRequests();
  pthread_atfork(nullptr, nullptr, [] { TheRank = nullptr; });
  if (ForMpi.Prints(rt::MpiTable))
    planJobTotals(IsInInit);
  rt::store(TheRank, New);
}

void beforeInit() { InitTicks = ForMpi.Profile() ? ForMpi.ReadClock() : 0; }

int afterInit(int Result) {
  if (Result == MPI_SUCCESS)
    startRank(/*IsInInit=*/true);
  return Result;
}

} // namespace

void startRank(bool IsInInit) {
  if (rt::load(HasStarted) || !isLive())
    return;
  Exclusive Guard(StartLock, /*IsNeeded=*/true);
  if (layout::Header *Profile = HasStarted ? nullptr : ForMpi.Profile())
    openRecords(*Profile, IsInInit);
  rt::store(HasStarted, true);
}

void *mapPages(size_t Size) {
  void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Pages == MAP_FAILED ? nullptr : Pages;
}

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

[[gnu::visibility("default")]] int MPI_Init(int *Count, char ***Arguments) {
  beforeInit();
  return afterInit(PMPI_Init(Count, Arguments));
}

[[gnu::visibility("default")]] int MPI_Init_thread(int *Count, char ***Arguments, int Required,
                                                   int *Provided) {
  beforeInit();
  return afterInit(PMPI_Init_thread(Count, Arguments, Required, Provided));
}

[[gnu::visibility("default")]] int MPI_Finalize() {
  startRank();
  if (TheRank) {
    if (TheTimeline)
      TheTimeline->FinalizeStartTicks = ForMpi.ReadClock();
    TheRank->Stage = MpiStage::Finalizing;
    noteLibraryStatistics();
  }
  // It runs the program's callbacks, which may still communicate.
  int Result = PMPI_Finalize();
  if (TheRank && TheTimeline)
    TheTimeline->FinalizeEndTicks = ForMpi.ReadClock();
  if (TheRank)
    TheRank->Stage = MpiStage::Finalized;
  TheRank = nullptr;
  return Result;
}

/// Level 0 turns profiling off, and all higher ones mean that it is on.
[[gnu::visibility("default")]] int MPI_Pcontrol(int Level, ...) {
  if (Level >= 0) {
    rt::store(IsPaused, Level == 0);
    (Level == 0 ? tally_pause : tally_resume)();
  }
  if (Level == 0 && TheRank)
    rt::fetchAdd(TheRank->Pauses, 1);
  return PMPI_Pcontrol(Level);
}

/// Programs call it from signal handlers, so it takes no lock.
[[gnu::visibility("default")]] int MPI_Abort(MPI_Comm Comm, int Code) {
  if (TheRank) {
    TheRank->AbortCode = Code;
    rt::store(TheRank->Stage, MpiStage::Aborted);
    ForMpi.NoteLastWords();
  }
  return PMPI_Abort(Comm, Code);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

} // namespace tally::mpi
