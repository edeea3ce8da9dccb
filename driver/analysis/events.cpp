// See events.h.

#include "driver/analysis/events.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::analysis {

uint64_t firstUnixNsOf(const model::Profile &Whole) {
  uint64_t First = UINT64_MAX;
  for (const model::Process &One : Whole.Processes)
    First = std::min(First, One.StartUnixNs);
  return First;
}

Shown<EventRow> selectEvents(const model::Profile &Whole, const Query &Wanted,
                             model::Names &Names) {
  std::vector<EventRow> Rows;
  uint64_t FirstNs = firstUnixNsOf(Whole);
  for (const model::Process &One : Whole.Processes)
    for (const model::Event &Event : One.Events.Kept)
      if (!Wanted.hasFilters() || Wanted.keeps(textOf(Event, Names)))
        Rows.push_back({One.StartUnixNs - FirstNs + Event.TimeNs, &One, &Event});
  llvm::stable_sort(Rows, [](const auto &A, const auto &B) { return A.TimeNs < B.TimeNs; });
  size_t Omitted = Rows.size() - Wanted.shownOf(Rows.size());
  Rows.erase(Rows.begin(), Rows.begin() + static_cast<ptrdiff_t>(Omitted));
  return {std::move(Rows), Omitted};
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
