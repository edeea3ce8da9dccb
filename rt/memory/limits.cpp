// See limits.h.

#include "rt/memory/limits.h"

#include "rt/os/cgroup.h"
#include "rt/os/kernel_text.h"

#include <algorithm>
#include <sys/resource.h>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

struct CgroupFiles {
  std::string_view Limit, Usage, ActiveCache, InactiveCache;
};
constexpr CgroupFiles Version1 = {"memory.limit_in_bytes", "memory.usage_in_bytes",
                                  "total_active_file ", "total_inactive_file "};
constexpr CgroupFiles Version2 = {"memory.max", "memory.current", "active_file ", "inactive_file "};

void consider(Headroom &Nearest, LimitKind Kind, uint64_t Limit, uint64_t Used) {
  uint64_t Left = Limit - std::min(Limit, Used);
  if (Nearest.Kind == LimitKind::Unknown || Left < Nearest.LeftBytes)
    Nearest = {Left, Limit, Kind, 0};
}

void considerUlimit(Headroom &Nearest, LimitKind Kind, int Resource, uint64_t Used) {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_prlimit64, 0, Resource, nullptr, &Limit);
  if (Limit.rlim_cur != RLIM_INFINITY)
    consider(Nearest, Kind, Limit.rlim_cur, Used);
}

/// Returns the machine's memory.
uint64_t considerMachine(Headroom &Nearest) {
  uint64_t Total = UnknownBytes;
  uint64_t Available = UnknownBytes;
  KernelText File("/proc/meminfo");
  for (std::string_view Line; Available == UnknownBytes && File.nextLine(Line);) {
    readField(Line, "MemTotal:"sv, Total);
    readField(Line, "MemAvailable:"sv, Available);
  }
  if (Available != UnknownBytes)
    consider(Nearest, LimitKind::Machine, Total, Total - Available);
  return Total;
}

/// The kernel drops cached files before it kills, so they count as free.
uint64_t readCgroupUsage(const CgroupFiles &Files, Cgroup &Group) {
  uint64_t Usage = readNumberIn(Group.file(Files.Usage));
  uint64_t Active = 0;
  uint64_t Inactive = 0;
  KernelText File(Group.file("memory.stat"sv));
  for (std::string_view Line; File.nextLine(Line);) {
    readField(Line, Files.ActiveCache, Active);
    readField(Line, Files.InactiveCache, Inactive);
  }
  return Usage == UnknownBytes ? 0 : Usage - std::min(Usage, Active + Inactive);
}

void considerCgroups(Headroom &Nearest, uint64_t MachineBytes) {
  for (Cgroup Group("memory"sv); Group.exists(); Group.goUp()) {
    const CgroupFiles &Files = Group.isVersion1() ? Version1 : Version2;
    if (uint64_t Limit = readNumberIn(Group.file(Files.Limit)); Limit < MachineBytes)
      consider(Nearest, LimitKind::Cgroup, Limit, readCgroupUsage(Files, Group));
  }
}

void readStatus(MemorySamples &Into, Headroom &Nearest) {
  uint64_t Peak = 0; // getrusage's would include the program that ran before an exec
  uint64_t AddressSpace = 0;
  uint64_t Data = 0;
  KernelText File("/proc/thread-self/status");
  for (std::string_view Line; File.nextLine(Line) && !startsWith(Line, "Threads:"sv);) {
    readField(Line, "VmHWM:"sv, Peak);
    readField(Line, "VmSize:"sv, AddressSpace);
    readField(Line, "VmData:"sv, Data);
    readField(Line, "VmSwap:"sv, Into.SwapBytes);
  }
  if (AddressSpace == 0)
    return;
  Into.PeakRssBytes = std::max(Into.PeakRssBytes, Peak);
  considerUlimit(Nearest, LimitKind::AddressSpace, RLIMIT_AS, AddressSpace);
  considerUlimit(Nearest, LimitKind::DataSize, RLIMIT_DATA, Data);
}

} // namespace

void readCountersAndLimits(MemorySamples &Into) {
  if (rusage Usage; sys(SYS_getrusage, RUSAGE_SELF, &Usage) == 0) {
    Into.MinorFaults = static_cast<uint64_t>(Usage.ru_minflt);
    Into.MajorFaults = static_cast<uint64_t>(Usage.ru_majflt);
  }
  Headroom Nearest = {0, 0, LimitKind::Unknown, 0};
  readStatus(Into, Nearest);
  considerCgroups(Nearest, considerMachine(Nearest));
  if (Nearest.Kind != LimitKind::Unknown)
    Into.Nearest = Nearest;
}

} // namespace tally::rt
