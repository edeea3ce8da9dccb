// See job.h.

#include "rt/about/job.h"

#include "rt/about/exports.h"
#include "rt/about/facts.h"
#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/os/environment.h"
#include "rt/os/system.h"
#include "rt/store/arena.h"
#include "rt/store/messages.h"
#include "rt/store/sections.h"

#include <algorithm>
#include <sys/utsname.h>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

/// The names of its variables. Of several, the first that is set counts.
struct Launcher {
  std::string_view Name;
  std::string_view Rank;
  std::string_view Size;
  std::string_view LocalRank;
  std::string_view Job;
};

// Slurm is last: ranks that mpirun starts inherit the variables of the step that runs its daemons.
constexpr Launcher Launchers[] = {
    {"Open MPI", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK",
     "PMIX_NAMESPACE OMPI_MCA_ess_base_jobid"},
    {"PALS", "PALS_RANKID", "PMI_SIZE", "PALS_LOCAL_RANKID", "PALS_APID"},
    {"PMI", "PMI_RANK PMI_ID", "PMI_SIZE", "MPI_LOCALRANKID SLURM_LOCALID",
     "I_MPI_HYDRA_UUID PMI_JOBID FLUX_JOB_ID"},
    {"PMIx", "PMIX_RANK", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", "PMIX_NAMESPACE"},
    {"Flux", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_TASK_LOCAL_ID", "FLUX_JOB_ID"},
    {"ALPS", "ALPS_APP_PE", "", "", "ALPS_APP_ID"},
    {"Slurm", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", ""},
};
constexpr const Launcher &Slurm = Launchers[std::size(Launchers) - 1];

const Launcher *StartedBy;
uint64_t Launch; // see JobFamily

std::string_view firstOf(std::string_view Names) {
  while (!Names.empty())
    if (std::string_view Value = variable(takeUntil(Names, ' ')); !Value.empty())
      return Value;
  return {};
}

/// -1 unless it is a number that a rank could be.
int32_t numberIn(std::string_view Names) {
  std::string_view Text = firstOf(Names);
  bool IsSet = !Text.empty();
  uint64_t Number = takeNumber(Text);
  return IsSet && Text.empty() && Number <= INT32_MAX ? static_cast<int32_t>(Number) : -1;
}

/// A batch script, and the shell of `salloc` or `srun --pty`, have Slurm's variables too.
bool isInSlurmStep() { return numberIn("SLURM_STEP_ID"sv) >= 0 && numberIn(Slurm.Size) > 1; }

void labelLines(int32_t Rank) {
  utsname Machine;
  Buffer<LineLabelSize> Label;
  Label << '[';
  std::string_view Host = sys(SYS_uname, &Machine) == 0 ? viewOf(Machine.nodename) : "?"sv;
  for (size_t I = 0; I < Host.size(); ++I)
    Label << printable(Host, I);
  setLineLabel((Label << " rank " << static_cast<uint64_t>(Rank) << "] ").view());
}

using JobName = Buffer<256>;

/// Hydra names its job in no variable, but each host's proxy is told where mpiexec listens.
bool findHydraProxy(JobName &Name, JobPlace &Place) {
  for (size_t I = 1; I < MaxLineage && TheHeader->Lineage[I].Pid != 0; ++I) {
    ProcessId Ancestor = TheHeader->Lineage[I];
    Buffer<64> Path;
    char Room[1024];
    std::string_view Rest =
        readFile((Path << "/proc/" << Ancestor.Pid << "/cmdline").chars(), Room, sizeof(Room));
    if (!same(baseName(takeUntil(Rest, 0)), "hydra_pmi_proxy"sv))
      continue;
    while (!Rest.empty()) {
      std::string_view Option = takeUntil(Rest, 0);
      if (same(Option, "--control-port"sv))
        Name << takeUntil(Rest, 0);
      else if (same(Option, "--pgid"sv))
        Name << '/' << takeUntil(Rest, 0);
    }
    Place.Starter = hashPair(Ancestor.Pid, Ancestor.StartTime);
    return !Name.view().empty();
  }
  return false;
}

JobName nameJob(JobPlace &Place) {
  JobName Name;
  Name << firstOf(StartedBy->Job);
  if (Name.view().empty() && !findHydraProxy(Name, Place) && isInSlurmStep())
    Name << variable("SLURM_JOB_ID"sv) << '.' << variable("SLURM_STEP_ID"sv);
  return Name;
}

/// With no name for the job, each process is taken to have been started by itself.
uint64_t hashOfThisProcess() {
  return hashPair(static_cast<uint64_t>(TheHeader->Pid), TheHeader->Lineage[0].StartTime);
}

} // namespace

void findRank() {
  for (const Launcher &Known : Launchers) {
    int32_t Rank = numberIn(Known.Rank);
    if (Rank >= 0 && (&Known != &Slurm || isInSlurmStep())) {
      StartedBy = &Known;
      return labelLines(Rank);
    }
  }
}

void recordJob(Thread &Me) {
  if (!StartedBy || !TheAbout)
    return;
  JobPlace &Place = TheAbout->Place;
  TheHeader->Rank = numberIn(StartedBy->Rank);
  Place.Size = std::max(numberIn(StartedBy->Size), 0);
  recordFact(Me, "launcher"sv, StartedBy->Name);
  if (int32_t Local = numberIn(StartedBy->LocalRank); Local >= 0)
    recordFact(Me, "local_rank"sv, static_cast<uint64_t>(Local));

  JobName Name = nameJob(Place);
  if (Name.view().empty()) {
    Place.Starter = hashOfThisProcess();
    return;
  }
  recordFact(Me, "job"sv, Name.view());
  Place.Job = hashBytes(Name.view());
  // PRRTE numbers its jobs after an '@', and Hydra's names get their number after a '/' above.
  std::string_view Stem = variable("OMPI_MCA_orte_hnp_uri"sv);
  std::string_view Whole = Name.view();
  Launch = hashBytes(Stem.empty() ? takeUntil(Whole, contains(Whole, "@"sv) ? '@' : '/') : Stem);
  // Open MPI 4 has only 16 bits of a name, and a requeued job has the name that it had before.
  for (std::string_view More : {"OMPI_MCA_orte_hnp_uri"sv, "SLURM_RESTART_COUNT"sv})
    Place.Job = hashPair(Place.Job, hashBytes(variable(More)));
}

void noteRank(int Rank, int Size, bool IsSpawned) {
  if (Rank < 0 || !currentThread() || !TheAbout)
    return;
  JobPlace &Place = TheAbout->Place;
  if (Place.Job == 0)
    Place.Starter = hashOfThisProcess();
  Place.Size = Size;
  if (auto *Family = allocate<JobFamily>(*currentThread(), Part::Mpi)) {
    Family->Launch = Launch;
    Family->IsSpawned = IsSpawned ? 1 : 0;
    addSection(TheHeader->Sections, *Family);
  }
  store(TheHeader->Rank, Rank);
  store(Place.IsConfirmed, 1);
  labelLines(Rank);
}

} // namespace tally::rt
