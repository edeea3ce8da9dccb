// See process_copy.h.

#include "rt/calls/process_copy.h"

#include "rt/calls/threads.h"
#include "rt/os/system.h"

#include <csignal>
#include <ctime>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace tally::rt {
namespace {

bool dieAfter(clockid_t Clock, uint64_t Ns) {
  constexpr uint64_t Second = 1'000'000'000;
  sigevent Event = {};
  Event.sigev_notify = SIGEV_SIGNAL;
  Event.sigev_signo = SIGKILL;
  itimerspec When = {{0, 0}, {static_cast<time_t>(Ns / Second), static_cast<long>(Ns % Second)}};
  int Timer = 0;
  return sys(SYS_timer_create, Clock, &Event, &Timer) == 0 &&
         sys(SYS_timer_settime, Timer, 0, &When, nullptr) == 0;
}

} // namespace

void *mapSharedMemory(size_t Size) {
  long Address =
      sys(SYS_mmap, nullptr, Size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return Address < 0 ? nullptr : reinterpret_cast<void *>(Address);
}

void runInCopy(uint64_t CpuNs, uint64_t WaitNs, void (*Work)(void *), void *Argument) {
  SignalsBlocked Blocked;
  long Child = sys(SYS_clone, CLONE_UNTRACED, nullptr);
  if (Child > 0)
    sys(SYS_wait4, Child, nullptr, __WCLONE, nullptr);
  if (Child != 0)
    return;
  // Work may call the program's malloc, whose probes would count into the parent's file.
  IsMuted = true;
  ThisThread = nullptr;
  Position = &Nowhere;
  forgetLightPlaces();
  // A limit on the size of core dumps would not keep one from a program that collects them.
  sys(SYS_prctl, PR_SET_DUMPABLE, 0);
  if (dieAfter(CLOCK_PROCESS_CPUTIME_ID, CpuNs) && dieAfter(CLOCK_MONOTONIC, CpuNs + WaitNs))
    Work(Argument);
  for (;;)
    sys(SYS_exit_group, 0);
}

} // namespace tally::rt
