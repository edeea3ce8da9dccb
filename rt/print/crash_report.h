// What a crashing process says on standard error.

#ifndef TALLY_RT_PRINT_CRASH_REPORT_H
#define TALLY_RT_PRINT_CRASH_REPORT_H

#include <cstdint>

namespace tally::rt {

struct Crash {
  int Signal;
  bool HasAddress;
  bool IsStackOverflow;
  uintptr_t Address;
  bool HasFullProbes; // the thread has run some, which make frames larger
};

/// For the thread that got the signal, once each thread's last position has been noted.
void printCrashReport(const Crash &Cause);

} // namespace tally::rt

#endif
