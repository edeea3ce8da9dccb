// tally_snapshot() and tally_reset().
//
// Other threads change their counters without atomic instructions, so a reset cannot zero them. It
// notes what they hold, for readers to subtract.

#include "rt/api/turn.h"
#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/format/snapshot_file.h"
#include "rt/metrics/metrics.h"
#include "rt/print/since_reset.h"
#include "rt/samples/samples.h"
#include "rt/snapshots/file.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/messages.h"
#include "rt/store/sections.h"

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

Scratch takeMark(MarkKind Kind, std::string_view Name = {}) {
  sweepMetrics(/*IsLast=*/false);
  calibrateClock();
  sweepSamples();
  return MarkTaker::take(liveRecords(), readClock(), Kind, Name);
}

template <typename Record> Record *reserveForReset(Thread &Me, uint64_t Size) {
  void *Memory = reserve(Size, /*IsOptional=*/true);
  if (Memory)
    addLocally(bytesOf(Me, Part::Samples), Size);
  return static_cast<Record *>(Memory);
}

bool keepAsReset(Thread &Me, const Mark &Taken) {
  auto *Record = findSection<LastReset>(TheHeader->Sections);
  if (!Record) {
    Record = reserveForReset<LastReset>(Me, sizeof(LastReset));
    if (!Record)
      return false;
    addSection(TheHeader->Sections, *Record);
  }
  uint64_t Half = (Record->Current + 1) % 2;
  if (Record->Capacities[Half] < sizeOf(Taken)) {
    uint64_t Capacity = std::max(sizeOf(Taken), Record->Capacities[Half] * 2);
    auto *Larger = reserveForReset<Mark>(Me, Capacity);
    if (!Larger)
      return false;
    Record->Capacities[Half] = Capacity;
    store(Record->Halves[Half], Larger);
  }
  std::memcpy(Record->Halves[Half], &Taken, sizeOf(Taken));
  store(Record->Current, Record->Current + 1);
  return true;
}

long writeSnapshot(std::string_view Name) {
  Scratch Reset = copyLastReset(liveRecords());
  Scratch Taken = takeMark(MarkKind::FromInside, Name);
  return Taken.bytes() ? addToSnapshotFile(*Taken.mark(), Reset.mark()) : -ENOMEM;
}

void warnOfSnapshot(std::string_view Name, long Error) {
  static bool HasWarned;
  if (!replace(HasWarned, false, true))
    return;
  auto Warn = [&](std::string_view Cause, std::string_view Advice) {
    warn({"cannot take the snapshot '"sv, Name, "': "sv, Cause, "; the profile itself goes on"sv},
         {Advice});
  };
  if (Error == SnapshotsAreFull)
    Warn(SnapshotLimits, "take fewer snapshots"sv);
  else if (Error == SnapshotsAreDamaged)
    Warn("the file of snapshots is damaged"sv, "move it away to start a new one"sv);
  else
    Warn(describeError(Error), "keep the folder TALLY_OUTPUT writable, with room to spare"sv);
}

/// The process whose snapshots have reached their limit, so that further calls cost little.
int32_t FullPid;

} // namespace

extern "C" [[gnu::visibility("default")]] void tally_snapshot(const char *Name) {
  // Without a profile there has been a warning already.
  if (!currentThread() || profilePath().empty() || load(FullPid) == TheHeader->Pid)
    return;
  SignalsBlocked Blocked;
  std::string_view Given = Name && *Name != 0 ? viewOf(Name) : DefaultSnapshotName;
  long Error = writeSnapshot(Given);
  if (Error == SnapshotsAreFull)
    store(FullPid, TheHeader->Pid);
  if (Error != 0)
    warnOfSnapshot(Given, Error);
}

extern "C" [[gnu::visibility("default")]] void tally_reset() {
  Thread *Me = currentThread();
  if (!Me)
    return;
  static int32_t Resetting;
  Turn OneAtATime(Resetting);
  Scratch Taken = takeMark(MarkKind::Reset);
  static bool HasWarned;
  if ((!Taken.bytes() || !keepAsReset(*Me, *Taken.mark())) && replace(HasWarned, false, true))
    warn({"there is no room for a reset; the figures go on without it"sv},
         {"check the free disk space, and the limits on memory and file size (ulimit -v -f)"sv});
}

} // namespace tally::rt
