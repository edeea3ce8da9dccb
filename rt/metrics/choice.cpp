// See choice.h.

#include "rt/metrics/choice.h"

#include "rt/metrics/perf_group.h"
#include "rt/os/system.h"
#include "rt/store/messages.h"
#include "rt/store/settings.h"

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

struct Explanation {
  std::string_view Cause;
  std::string_view Remedy;
};

Explanation explain(long Error) {
  switch (-Error) {
  case ENOENT:
  case EOPNOTSUPP:
  case ENODEV:
  case EINVAL:
    return {"this machine has no such counter"sv,
            "`perf list` shows what it has; a virtual machine often has no hardware counters"sv};
  case ENOSPC:
    return {"the processor has too few counters for all the events at once"sv,
            "measure them in separate runs"sv};
  case EACCES:
    return {"kernel.perf_event_paranoid forbids it"sv,
            "lower that setting (2 allows most events, and 1 all), or run with CAP_PERFMON"sv};
  case EPERM:
  case ENOSYS:
    return {"the kernel or a sandbox forbids perf_event_open"sv,
            "give a container CAP_PERFMON; cpu, sys, faults and context switches need nothing"sv};
  case EMFILE:
  case ENFILE:
    return {"there are too few file descriptors"sv,
            "raise `ulimit -n`: each thread needs one for each event, out of a quarter of it"sv};
  default:
    return {describeError(Error), "check whether `perf stat` can count it"sv};
  }
}

/// Only the kernel makes these happen, so without its part they would always be 0.
bool needsKernel(const MetricKind &Kind) {
  return Kind.Source == MetricSource::SoftwareEvent && Kind.Event == PERF_COUNT_SW_CPU_MIGRATIONS;
}

long tryEvent(PerfGroup &Trial, const MetricKind &Kind, bool &IsUserOnly) {
  long Error = Trial.add(Kind, /*IsUserOnly=*/false);
  IsUserOnly = Error == -EACCES && !needsKernel(Kind);
  if (IsUserOnly)
    Error = Trial.add(Kind, IsUserOnly);
  if (Error != -EINVAL || Trial.isEmpty())
    return Error;
  // The kernel says the same of an event that it lacks and of one that does not fit in the group.
  static PerfGroup Alone;
  Error = Alone.add(Kind, IsUserOnly);
  Alone.close();
  return Error != 0 ? Error : -ENOSPC;
}

void warnOfFailures(long (&Errors)[MaxMetrics]) {
  for (uint32_t First = 0; First < TheSettings.MetricCount; ++First) {
    long Error = Errors[First];
    if (Error == 0)
      continue;
    Buffer<300> Names;
    for (uint32_t Index = First; Index < TheSettings.MetricCount; ++Index) {
      if (Errors[Index] != Error)
        continue;
      Names << (Index != First ? ", " : "") << MetricKinds[TheSettings.Metrics[Index]].Name;
      Errors[Index] = 0;
    }
    Explanation Why = explain(Error);
    warn({"cannot count "sv, Names.view(), ": "sv, Why.Cause, "; going on without"sv},
         {Why.Remedy});
  }
}

} // namespace

void chooseMetrics(MetricSet &Into) {
  static PerfGroup Trial;
  static long Errors[MaxMetrics];
  for (uint32_t Index = 0; Index < TheSettings.MetricCount; ++Index) {
    const MetricKind &Kind = MetricKinds[TheSettings.Metrics[Index]];
    bool IsUserOnly = false;
    Errors[Index] = isPerfEvent(Kind) ? tryEvent(Trial, Kind, IsUserOnly) : 0;
    if (Errors[Index] != 0)
      continue;
    Into.UserOnly |= IsUserOnly ? 1U << Into.Count : 0;
    Into.Kinds[Into.Count++] = TheSettings.Metrics[Index];
  }
  Trial.close();
  warnOfFailures(Errors);
}

void warnOfLostEvents(long Error) {
  static bool HasWarned;
  if (!replace(HasWarned, false, true))
    return;
  Explanation Why = explain(Error);
  warn({"cannot count perf events on some threads: "sv, Why.Cause, "; their rows are marked"sv},
       {Why.Remedy});
}

} // namespace tally::rt
