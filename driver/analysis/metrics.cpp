// See metrics.h.

#include "driver/analysis/metrics.h"

#include "driver/support/text.h"
#include "rt/format/wording.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::analysis {
namespace {

using model::Metering;
using model::MetricId;

std::vector<MetricId> unionOf(const model::Profile &Whole, std::vector<MetricId> Metering::*List) {
  std::vector<MetricId> All;
  for (const model::Process &One : Whole.Processes)
    for (MetricId Id : One.Metrics.*List)
      if (!llvm::is_contained(All, Id))
        All.push_back(Id);
  return All;
}

/// The estimate of the probes' time does not include reading the metrics, so that gets its own
/// note.
void addNoteOnReads(const model::Profile &Whole, std::vector<std::string> &Notes) {
  uint64_t ReadNs = 0;
  uint64_t WallNs = 0;
  for (const model::Process &One : Whole.Processes) {
    ReadNs += One.Metrics.ReadNs;
    for (const model::Thread &Each : One.Threads)
      WallNs += Each.WallNs;
  }
  constexpr double NoticeableShare = 0.05;
  if (double Share = wording::shareOf(std::min(ReadNs, WallNs), WallNs); Share >= NoticeableShare)
    Notes.push_back("Reading the metrics took about " + percentage(Share, /*HasDecimal=*/false) +
                    " of the time, which inflates the figures of short functions.");
}

} // namespace

std::vector<MetricId> metricsOf(const model::Profile &Whole) {
  return unionOf(Whole, &Metering::Measured);
}

void addNotesOnMetrics(const model::Profile &Whole, std::vector<std::string> &Notes) {
  auto Add = [&](llvm::ArrayRef<MetricId> Ids, const char *Start, const char *End) {
    std::string Names;
    for (MetricId Id : Ids)
      Names += (Names.empty() ? "" : ", ") + metricName(Id).str();
    if (!Names.empty())
      Notes.push_back(Start + Names + End);
  };
  addNoteOnReads(Whole, Notes);
  std::vector<MetricId> Uneven = metricsOf(Whole);
  llvm::erase_if(Uneven, [&](MetricId Id) {
    return llvm::all_of(Whole.Processes, [&](const model::Process &One) {
      return llvm::is_contained(One.Metrics.Measured, Id);
    });
  });
  Add(Uneven, "Only some of the processes measured ", ", so the sums leave the others out.");
  Add(unionOf(Whole, &Metering::UserOnly), "The figures for ",
      " leave out what happens in the kernel, as kernel.perf_event_paranoid demands.");
  Add(unionOf(Whole, &Metering::WithGaps), "Some threads did not count ",
      " all the time: their descriptors were closed or ran out, or the processor's counters were "
      "in other use.");
}

} // namespace tally::analysis
