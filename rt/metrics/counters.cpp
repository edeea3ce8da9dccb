// See counters.h.

#include "rt/metrics/counters.h"

#include "rt/os/kernel_text.h"
#include "rt/os/system.h"
#include "rt/samples/thread_account.h"

#include <sys/resource.h>

namespace tally::rt {
namespace {

using layout::MetricSource;
using namespace std::string_view_literals;

constexpr uint64_t Second = 1'000'000'000;
constexpr uint32_t InStat = bitOf(MetricSource::KernelTime) | bitOf(MetricSource::AllFaults) |
                            bitOf(MetricSource::MinorFaults) | bitOf(MetricSource::MajorFaults);

uint64_t &at(ThreadCounters &Counters, MetricSource Source) {
  return Counters.Values[static_cast<size_t>(Source)];
}

void setFaults(ThreadCounters &Into, uint64_t Minor, uint64_t Major) {
  at(Into, MetricSource::MinorFaults) = Minor;
  at(Into, MetricSource::MajorFaults) = Major;
  at(Into, MetricSource::AllFaults) = Minor + Major;
}

void clear(ThreadCounters &Counters) {
  for (uint64_t &Value : Counters.Values)
    Value = 0;
}

template <size_t Size>
std::string_view readTaskFile(int Tid, const char *Name, char (&Room)[Size]) {
  Buffer<64> Path;
  Path << "/proc/self/task/" << static_cast<uint64_t>(Tid) << Name;
  return readFile(Path.chars(), Room, Size);
}

void readStat(std::string_view Line, ThreadCounters &Into) {
  constexpr int MinorField = 10;
  constexpr int MajorField = 12;
  constexpr int KernelTimeField = 15;
  constexpr uint64_t NsPerUnit = Second / 100;
  setFaults(Into, statField(Line, MinorField), statField(Line, MajorField));
  at(Into, MetricSource::KernelTime) = statField(Line, KernelTimeField) * NsPerUnit;
}

uint64_t countSwitches(std::string_view Status) {
  uint64_t Sum = 0;
  while (!Status.empty()) {
    std::string_view Line = takeUntil(Status, '\n');
    if (contains(takeUntil(Line, '\t'), "voluntary_ctxt_switches:"sv))
      Sum += takeNumber(Line);
  }
  return Sum;
}

} // namespace

void readOwnCounters(uint32_t Sources, ThreadCounters &Into) {
  clear(Into);
  if ((Sources & bitOf(MetricSource::CpuTime)) != 0)
    at(Into, MetricSource::CpuTime) = readCpuNs(0);
  rusage Usage;
  if ((Sources & (InStat | bitOf(MetricSource::Switches))) == 0 ||
      sys(SYS_getrusage, RUSAGE_THREAD, &Usage) != 0)
    return;
  at(Into, MetricSource::KernelTime) =
      (Usage.ru_stime.tv_sec * Second) + (Usage.ru_stime.tv_usec * 1000);
  setFaults(Into, Usage.ru_minflt, Usage.ru_majflt);
  at(Into, MetricSource::Switches) = Usage.ru_nvcsw + Usage.ru_nivcsw;
}

void readCountersOf(int Tid, uint32_t Sources, ThreadCounters &Into) {
  clear(Into);
  if ((Sources & bitOf(MetricSource::CpuTime)) != 0)
    at(Into, MetricSource::CpuTime) = readCpuNs(Tid);
  char Room[4096];
  if ((Sources & InStat) != 0)
    readStat(readTaskFile(Tid, "/stat", Room), Into);
  if ((Sources & bitOf(MetricSource::Switches)) != 0)
    at(Into, MetricSource::Switches) = countSwitches(readTaskFile(Tid, "/status", Room));
}

} // namespace tally::rt
