// See heap_reader.h.

#include "driver/reader/decode/heap_reader.h"

namespace tally::reader {

HeapReader::HeapReader(const Image &Records)
    : Records(Records), Lists(Records),
      Totals(Lists.findSection<layout::HeapTotals>(Records.header().Sections)) {}

model::HeapFigures HeapReader::figuresOf(const layout::HeapAccount *Account) const {
  if (!Account)
    return {};
  // A running process may be changing it.
  layout::HeapAccount Copy = *Account;
  model::HeapFigures Result{allocationsIn(Copy),
                            Copy.Bytes,
                            liveBlocksIn(Copy),
                            liveBytesIn(Copy),
                            peakBytesIn(Copy, Totals ? Totals->Peak : 0),
                            Copy.Failures,
                            Copy.FailedBytes,
                            {std::begin(Copy.Sizes), std::end(Copy.Sizes)}};
  while (!Result.Sizes.empty() && Result.Sizes.back() == 0)
    Result.Sizes.pop_back();
  return Result;
}

model::HeapFigures HeapReader::figuresOf(const layout::Node &Path) {
  return figuresOf(Lists.findSection<layout::HeapAccount>(Path.Sections));
}

void HeapReader::complete(model::Process &Into) const {
  if (!Totals)
    return;
  Into.Heap = {/*IsOn=*/true, Totals->PeakMargin, Totals->LostBlocks};
  Into.ToolBytes[static_cast<size_t>(layout::Part::HeapBlocks)] = Totals->TableBytes;
  if (!Into.Threads.empty())
    Into.Threads.front().Paths.front().Own.Heap += figuresOf(Records.find(Totals->Unprobed));
}

} // namespace tally::reader
