// The sums that all formats show, and the JSON.

#include "driver/views/heap.h"

namespace tally::views {

using model::HeapFigures;

HeapFigures sumHeap(analysis::Threads Scope) {
  HeapFigures Sum;
  for (const model::Thread *Thread : Scope)
    for (const model::Path &Path : Thread->Paths)
      Sum += Path.Own.Heap;
  return Sum;
}

model::HeapAccounting sumAccounting(const model::Profile &Whole) {
  model::HeapAccounting Sum;
  for (const model::Process &Process : Whole.Processes) {
    Sum.IsOn |= Process.Heap.IsOn;
    Sum.PeakMargin += Process.Heap.PeakMargin;
    Sum.LostBlocks += Process.Heap.LostBlocks;
  }
  return Sum;
}

bool hasHeapFigures(const model::Profile &Whole) { return sumAccounting(Whole).IsOn; }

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
  model::HeapAccounting Accounting = sumAccounting(Subject.Whole);
  if (!Accounting.IsOn)
    return;
  writeHeapKeys(Json, sumHeap(Subject.AllThreads));
  Json.attribute("peak_margin_bytes", Accounting.PeakMargin);
  Json.attribute("lost_blocks", Accounting.LostBlocks);
}

} // namespace tally::views
