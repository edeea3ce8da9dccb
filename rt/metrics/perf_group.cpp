// See perf_group.h.

#include "rt/metrics/perf_group.h"

#include "rt/os/system.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

namespace tally::rt {
namespace {

using namespace layout;

/// Higher numbers would make the kernel's table, which each fork copies, needlessly large.
constexpr long DescriptorCeiling = 32768;
long FirstDescriptor;
long DescriptorCount;
/// The event that each descriptor was opened for, or 0.
uint64_t EventIds[DescriptorCeiling / 4];

void chooseDescriptors() {
  rlimit Limit = {0, 0};
  sys(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &Limit);
  auto End = static_cast<long>(std::min<rlim_t>(Limit.rlim_cur, DescriptorCeiling));
  DescriptorCount = End / 4;
  FirstDescriptor = End - DescriptorCount;
}

/// 0 if it is no perf event.
uint64_t idOf(long Descriptor) {
  uint64_t Id = 0;
  sys(SYS_ioctl, Descriptor, PERF_EVENT_IOC_ID, &Id);
  return Id;
}

void closeIfOwn(long Descriptor, uint64_t Id) {
  if (idOf(Descriptor) != Id)
    return;
  store(EventIds[Descriptor - FirstDescriptor], 0);
  sys(SYS_close, Descriptor);
}

long moveOutOfTheWay(long Descriptor) {
  if (FirstDescriptor == 0)
    chooseDescriptors();
  long Moved = sys(SYS_fcntl, Descriptor, F_DUPFD_CLOEXEC, FirstDescriptor);
  sys(SYS_close, Descriptor);
  if (Moved >= 0 && Moved < FirstDescriptor + DescriptorCount)
    return Moved;
  if (Moved >= 0)
    sys(SYS_close, Moved);
  return -EMFILE;
}

uint32_t typeOf(MetricSource Source) {
  if (Source == MetricSource::SoftwareEvent)
    return PERF_TYPE_SOFTWARE;
  return Source == MetricSource::CacheEvent ? PERF_TYPE_HW_CACHE : PERF_TYPE_HARDWARE;
}

} // namespace

long PerfGroup::add(const MetricKind &Kind, bool IsUserOnly) {
  static constexpr perf_event_attr Blank = {};
  perf_event_attr Event;
  copyBytes(&Event, &Blank, sizeof(Event)); // an initialiser would call memset
  Event.size = PERF_ATTR_SIZE_VER0;
  Event.type = typeOf(Kind.Source);
  Event.config = Kind.Event;
  Event.read_format =
      PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  Event.disabled = isEmpty();
  Event.exclude_kernel = Event.exclude_hv = IsUserOnly;
  long Opened = sys(SYS_perf_event_open, &Event, /*pid=*/0, /*cpu=*/-1,
                    isEmpty() ? -1 : Descriptors[0], PERF_FLAG_FD_CLOEXEC);
  long Descriptor = Opened < 0 ? Opened : moveOutOfTheWay(Opened);
  if (Descriptor < 0)
    return Descriptor;
  Descriptors[Count] = static_cast<int32_t>(Descriptor);
  Ids[Count] = idOf(Descriptor);
  store(EventIds[Descriptor - FirstDescriptor], Ids[Count]);
  store(Count, Count + 1);
  return 0;
}

void PerfGroup::start() {
  if (!isEmpty())
    sys(SYS_ioctl, Descriptors[0], PERF_EVENT_IOC_ENABLE, 0);
}

void PerfGroup::close() {
  for (uint32_t Left = __atomic_exchange_n(&Count, 0, __ATOMIC_ACQ_REL); Left-- > 0;)
    closeIfOwn(Descriptors[Left], Ids[Left]);
}

bool PerfGroup::read(Reading &Into) const {
  uint32_t Members = load(Count);
  Into.Count = 0;
  return Members != 0 && idOf(Descriptors[0]) == Ids[0] &&
         sys(SYS_read, Descriptors[0], &Into, sizeof(Into)) > 0 && Into.Count == Members;
}

void closeInheritedGroups() {
  for (long Index = 0; Index < DescriptorCount; ++Index)
    if (EventIds[Index] != 0)
      closeIfOwn(FirstDescriptor + Index, EventIds[Index]);
}

} // namespace tally::rt
