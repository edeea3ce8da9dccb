// What ran, and how: the facts of all processes, with those that agree taken together.

#ifndef TALLY_DRIVER_ANALYSIS_ABOUT_H
#define TALLY_DRIVER_ANALYSIS_ABOUT_H

#include "driver/analysis/ranks.h"

namespace tally::analysis {

/// Visits the facts of a process: first those from its profile's header, then those that it
/// recorded.
void forEachFact(const model::Process &One,
                 llvm::function_ref<void(llvm::StringRef Name, llvm::StringRef Value)> Visit);

struct Variant {
  std::optional<std::string> Value; // none where it is not set
  RankSet Ranks;
  uint64_t Processes = 0;
  int32_t FirstPid = 0;
};

struct Setting {
  std::string Name;
  std::vector<Variant> Variants; // the commonest first
  bool Differs = false;          // between ranks, unexpectedly: hosts may differ
};

/// Of a job's ranks, or else of all processes. Variables come last.
std::vector<Setting> settingsOf(const model::Profile &Whole);

/// "2026-01-31 12:00:00 UTC"
std::string dateOf(uint64_t UnixNs);

} // namespace tally::analysis

#endif
