// See setting.h.

#include "rt/about/setting.h"

#include "rt/about/facts.h"
#include "rt/about/job.h"
#include "rt/calls/clock.h"
#include "rt/include/tally/tally.h"
#include "rt/os/environment.h"
#include "rt/os/system.h"
#include "rt/store/settings.h"

#include <algorithm>
#include <elf.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

using Value = Buffer<MaxFactValue + 2>; // so that recordFact() sees when it is too long

/// How the names of the recorded variables start.
constexpr std::string_view TuningVariables =
    "TALLY_ OMP_ KMP_ GOMP_ OMPI_MCA_ PMIX_MCA_ PRTE_MCA_ MPICH_ MPIR_CVAR_ HYDRA_ I_MPI_ MV2_ "
    "MVP_ UCX_ UCC_ FI_ PSM2_ PSM3_ NCCL_ MKL_ OPENBLAS_ BLIS_ MALLOC_ GLIBC_TUNABLES= LD_PRELOAD= "
    "LD_LIBRARY_PATH= CUDA_VISIBLE_DEVICES= ROCR_VISIBLE_DEVICES= SLURM_ PBS_ LSB_ FLUX_JOB_"sv;

/// Among those, what launchers tell their own processes. It tunes nothing, and differs by rank.
constexpr std::string_view Plumbing =
    "OMPI_MCA_orte_ OMPI_MCA_ess OMPI_MCA_pmix= OMPI_MCA_initial_wdir= "
    "OMPI_MCA_shmem_RUNTIME_QUERY_hint= MPIR_CVAR_CH3_INTERFACE_HOSTNAME= HYDRA_CONTROL_FD= "
    "I_MPI_HYDRA_UUID= SLURM_PROCID= SLURM_LOCALID= SLURM_NODEID= SLURM_GTIDS= SLURM_TASK_PID= "
    "SLURM_TOPOLOGY_ADDR SLURM_SRUN_COMM_ SLURM_LAUNCH_NODE_IPADDR= SLURM_STEP_LAUNCHER_PORT= "
    "PBS_O_ PBS_TASKNUM= PBS_NODENUM= PBS_VNODENUM="sv;

bool startsWithAny(const char *Entry, std::string_view Prefixes) {
  // One pass, since it is made for every variable of every process.
  const char *Next = Entry; // null once the present prefix has failed
  for (char Char : Prefixes) {
    if (Char == ' ' && Next)
      return true;
    if (Char == ' ')
      Next = Entry;
    else if (Next)
      Next = *Next == Char ? Next + 1 : nullptr;
  }
  return Next != nullptr;
}

void recordVariables(Thread &Me) {
  for (const char *const *Entry = environment(); *Entry; ++Entry) {
    if (!startsWithAny(*Entry, TuningVariables) || startsWithAny(*Entry, Plumbing))
      continue;
    std::string_view Rest = viewOf(*Entry);
    Buffer<MaxFactName + 1> Name;
    Name << "env." << takeUntil(Rest, '=');
    recordFact(Me, Name.view(), Rest);
  }
}

void recordProcessor(Thread &Me) {
  char Brand[48];
  readProcessorName(Brand);
  std::string_view Padded(Brand, sizeof(Brand));
  Buffer<sizeof(Brand) + 1> Name;
  for (std::string_view Rest = takeUntil(Padded, 0); !Rest.empty();)
    if (std::string_view Word = takeUntil(Rest, ' '); !Word.empty())
      Name << (Name.view().empty() ? "" : " ") << Word;
  recordFact(Me, "cpu"sv, Name.view());

  char Room[256];
  std::string_view Online = readFile("/sys/devices/system/cpu/online", Room, sizeof(Room));
  if (!Online.empty())
    recordFact(Me, "cpus_online"sv, takeUntil(Online, '\n'));
}

/// As the kernel writes such lists: 0-3,8.
void recordBinding(Thread &Me) {
  uint8_t Mask[1024];
  long Bytes = sys(SYS_sched_getaffinity, 0, sizeof(Mask), Mask);
  if (Bytes <= 0)
    return;
  uint64_t End = 8 * static_cast<uint64_t>(Bytes);
  auto IsAllowed = [&](uint64_t Cpu) { return Cpu < End && (Mask[Cpu / 8] >> Cpu % 8 & 1) != 0; };
  Value List;
  uint64_t Count = 0;
  for (uint64_t Cpu = 0; Cpu < End; ++Cpu) {
    if (!IsAllowed(Cpu))
      continue;
    if (Cpu == 0 || !IsAllowed(Cpu - 1))
      List << (Count == 0 ? "" : ",") << Cpu;
    else if (!IsAllowed(Cpu + 1))
      List << '-' << Cpu;
    ++Count;
  }
  recordFact(Me, "binding"sv, List.view());
  recordFact(Me, "cpus_allowed"sv, Count);
}

void recordSystem(Thread &Me) {
  if (struct sysinfo Totals; sys(SYS_sysinfo, &Totals) == 0)
    recordFact(Me, "memory_gib"sv, ((Totals.totalram * Totals.mem_unit >> 29) + 1) / 2);
  if (utsname Machine; sys(SYS_uname, &Machine) == 0) {
    Buffer<sizeof(Machine)> Kernel;
    Kernel << Machine.sysname << ' ' << Machine.release << ' ' << Machine.machine;
    recordFact(Me, "kernel"sv, Kernel.view());
  }
  recordFact(Me, "glibc"sv, viewOf(gnu_get_libc_version()));
}

/// The start of an ELF file's .comment section, in which each compiler leaves its name.
std::string_view readComments(long File, char *Room, size_t Size) {
  auto Read = [&](void *Into, size_t Bytes, uint64_t Offset) {
    return sys(SYS_pread64, File, Into, Bytes, Offset) == static_cast<long>(Bytes);
  };
  Elf64_Ehdr Elf;
  Elf64_Shdr Last[24]; // sections that are not loaded come last
  if (!Read(&Elf, sizeof(Elf), 0))
    return {};
  size_t Count = std::min<size_t>(Elf.e_shnum, std::size(Last));
  size_t First = Elf.e_shnum - Count;
  if (Elf.e_shstrndx - First >= Count ||
      !Read(Last, Count * sizeof(Elf64_Shdr), Elf.e_shoff + (First * sizeof(Elf64_Shdr))))
    return {};
  for (size_t I = 0; I < Count; ++I) {
    char Name[sizeof(".comment")];
    if (Last[I].sh_flags != (SHF_MERGE | SHF_STRINGS) ||
        !Read(Name, sizeof(Name), Last[Elf.e_shstrndx - First].sh_offset + Last[I].sh_name) ||
        !same({Name, sizeof(Name)}, ".comment\0"sv))
      continue;
    Size = std::min<size_t>(Size, Last[I].sh_size);
    return {Room, Read(Room, Size, Last[I].sh_offset) ? Size : 0};
  }
  return {};
}

void recordCompiler(Thread &Me) {
  long File = sys(SYS_openat, AT_FDCWD, "/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return;
  char Room[512];
  std::string_view Comments = readComments(File, Room, sizeof(Room));
  sys(SYS_close, File);
  // The C library's start-up files name GCC in every program.
  constexpr std::string_view OfLlvm = "lang version"sv;
  bool HasLlvm = contains(Comments, OfLlvm);
  Buffer<sizeof(Room)> Names;
  while (!Comments.empty())
    if (std::string_view One = takeUntil(Comments, 0);
        HasLlvm ? contains(One, OfLlvm) : !One.empty())
      Names << (Names.view().empty() ? "" : "; ") << One;
  if (!Names.view().empty())
    recordFact(Me, "compiler"sv, Names.view());
}

void recordDirectory(Thread &Me) {
  char Path[MaxFactValue];
  if (sys(SYS_getcwd, Path, sizeof(Path)) > 0)
    recordFact(Me, "directory"sv, viewOf(Path));
}

void recordMetrics(Thread &Me) {
  Value Names;
  auto Add = [&](std::string_view Name) { Names << (Names.view().empty() ? "" : ",") << Name; };
  for (uint8_t Index = 0; Index < TheSettings.MetricCount; ++Index)
    Add(MetricKinds[TheSettings.Metrics[Index]].Name);
  if (TheSettings.SamplesHeap)
    Add("heap"sv);
  if (TheSettings.SamplesHeadroom)
    Add("headroom"sv);
  recordFact(Me, "tally.metrics"sv, Names.view().empty() ? "none"sv : Names.view());
}

void recordOwnSettings(Thread &Me) {
  constexpr std::string_view Modes[] = {"adaptive"sv, "exact"sv, "off"sv};
  Buffer<16> Version;
  Version << uint64_t{TALLY_VERSION_MAJOR} << '.' << uint64_t{TALLY_VERSION_MINOR};
  recordFact(Me, "tally.version"sv, Version.view());
  recordFact(Me, "tally.clock"sv, UsesCycleCounter ? "cycles"sv : "monotonic"sv);
  recordFact(Me, "tally.timing"sv, Modes[static_cast<size_t>(TheSettings.Mode)]);
  recordFact(Me, "tally.heap"sv,
             TheSettings.AccountsForHeap || TheSettings.SamplesHeap ? "on"sv : "off"sv);
  recordMetrics(Me);
  recordFact(Me, "tally.trace"sv, TheSettings.Traces ? "on"sv : "off"sv);
  recordFact(Me, "tally.events"sv, TheSettings.EventCells);
  recordFact(Me, "tally.memory_limit"sv, TheSettings.MemoryLimit);
  recordFact(Me, "tally.output"sv, TheSettings.Output);
}

} // namespace

void recordSetting(Thread &Me) {
  openFacts(Me);
  recordDirectory(Me);
  recordJob(Me);
  recordProcessor(Me);
  recordBinding(Me);
  recordSystem(Me);
  recordCompiler(Me);
  recordOwnSettings(Me);
  recordVariables(Me);
}

} // namespace tally::rt
