// See rt/mpi/services.h.

#include "rt/mpi/services.h"

#include "rt/about/roll_call.h"
#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/os/system.h"
#include "rt/print/mpi.h"
#include "rt/ranks/bindings.h"
#include "rt/ranks/sightings.h"
#include "rt/ranks/wrappers.h"
#include "rt/samples/records.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/messages.h"
#include "rt/store/settings.h"

namespace tally::rt {
namespace {

layout::Header *profile() { return currentThread() ? TheHeader : nullptr; }

const layout::Thread *callingThread() { return currentThread(); }

void *allocateRecord(uint64_t Size) {
  layout::Thread *Me = currentThread();
  void *Record = Me ? allocateBytes(*Me, layout::Part::Mpi, Size) : nullptr;
  if (Me && !Record)
    raiseFlag(layout::CallsWereLost);
  return Record;
}

uint64_t readRunningClock() {
  uint64_t Now = readClock();
  return Now - layout::pausedTicksAt(load(TheHeader->Pauses), Now);
}

bool prints(uint32_t Chosen) { return (TheSettings.Print & Chosen) != 0; }

void warnOf(const char *Problem, const char *Remedy) { warn({viewOf(Problem)}, {viewOf(Remedy)}); }

} // namespace

const MpiServices ForMpi = {profile,
                            callingThread,
                            allocateRecord,
                            readRunningClock,
                            prints,
                            warnOf,
                            noteLastWords,
                            showWorking,
                            othersAreWorking,
                            sumOtherMpiCalls,
                            printMpiTotals,
                            followThread,
                            seenBetween,
                            locateCall,
                            takeMpiCalls,
                            &UsesCycleCounter,
                            returnPastBindings};

} // namespace tally::rt
