// The sums that all formats show, and the JSON.

#include "driver/reports/memory/heap.h"

namespace tally::reports {

using model::HeapFigures;

void writeHeapKeys(llvm::json::OStream &Json, const HeapFigures &Heap) {
  for (const auto &[Key, Figure] : HeapColumns)
    Json.attribute(Key, Heap.*Figure);
  Json.attributeArray("alloc_sizes", [&] {
    for (size_t Class = 0; Class < Heap.Sizes.size(); ++Class)
      if (Heap.Sizes[Class] != 0)
        Json.object([&] {
          llvm::json::Value Largest = layout::largestSizeIn(Class);
          Json.attribute("max_bytes", layout::isLastClass(Class) ? nullptr : Largest);
          Json.attribute("count", Heap.Sizes[Class]);
        });
  });
}

void writeHeapTotals(llvm::json::OStream &Json, const Report &Subject) {
  model::HeapAccounting Accounting = analysis::sumAccounting(Subject.Whole);
  if (!Accounting.IsOn)
    return;
  writeHeapKeys(Json, analysis::sumHeap(Subject.AllThreads));
  Json.attribute("peak_margin_bytes", Accounting.PeakMargin);
  Json.attribute("lost_blocks", Accounting.LostBlocks);
}

} // namespace tally::reports
