// The TALLY_* variables.

#ifndef TALLY_RT_STORE_SETTINGS_H
#define TALLY_RT_STORE_SETTINGS_H

#include "rt/format/layout.h"
#include "rt/format/metrics.h"

#include <string_view>

namespace tally::rt {

enum Tables : uint32_t {
  TimerTable = 1 << 0,
  CallsTable = 1 << 1,
  MemoryTable = 1 << 2,
  ThreadsTable = 1 << 3,
  AboutTable = 1 << 9,
  MpiTable = 1 << 10,
  AllTables = AboutTable | MpiTable | TimerTable | CallsTable | MemoryTable | ThreadsTable,
  SummaryOnTerminal = 1 << 4,
};

enum class Wish : uint8_t { Auto, On, Off };

struct Settings {
  /// These three point into the environment, which a program may overwrite once it runs.
  std::string_view Output;
  std::string_view RunName;
  std::string_view LatencyNames;
  uint64_t MemoryLimit;
  uint64_t SecondsOnDisk; // before a large profile moves to shared memory
  uint64_t EventCells;    // in each thread's ring; a power of two
  uint32_t Print;         // Tables
  layout::Timing Mode;
  Wish Samples;
  /// `tally run` has loaded the runtime into a program that would not have had it.
  bool IsPreloaded;
  bool AvoidsCycleCounter;
  bool AccountsForHeap;
  bool RecordsLocks;
  bool RecordsIo;
  bool StaysOnDisk;
  bool Traces;
  bool SamplesHeap;
  bool SamplesHeadroom;
  uint8_t MetricCount;
  uint8_t Metrics[layout::MaxMetrics]; // positions in layout::MetricKinds
  /// It has no file, thread, timer or message: because of TALLY_DISABLE, or because its user may
  /// not be the one whose rights it has. Probes still count, in private memory, which keeps them
  /// quick.
  bool IsDisabled;
};

extern Settings TheSettings;

/// A bad value gets a warning, and the default.
void readSettings();

} // namespace tally::rt

#endif
