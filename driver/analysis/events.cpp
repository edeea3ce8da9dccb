// See events.h.

#include "driver/analysis/events.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::analysis {

uint64_t startNsOf(const model::Process &One, const model::Profile &Whole) {
  uint64_t First = One.StartUnixNs;
  for (const model::Process &Other : Whole.Processes)
    First = std::min(First, Other.StartUnixNs);
  return One.StartUnixNs - First;
}

std::vector<EventRow> mergeEvents(const model::Profile &Whole) {
  std::vector<EventRow> Rows;
  for (const model::Process &One : Whole.Processes) {
    uint64_t StartNs = One.Events.Kept.empty() ? 0 : startNsOf(One, Whole);
    for (const model::Event &Event : One.Events.Kept)
      Rows.push_back({StartNs + Event.TimeNs, &One, &Event});
  }
  llvm::stable_sort(Rows, [](const auto &A, const auto &B) { return A.TimeNs < B.TimeNs; });
  return Rows;
}

uint64_t countOverwrittenEvents(const model::Profile &Whole) {
  uint64_t Count = 0;
  for (const model::Process &One : Whole.Processes)
    Count += One.Events.Overwritten;
  return Count;
}

llvm::StringRef textOf(const model::Event &One, model::Names &Names) {
  return layout::isOfCall(One.Kind) ? Names.ration(Names.full(One.Fn)) : llvm::StringRef(One.Text);
}

} // namespace tally::analysis
