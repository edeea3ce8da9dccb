// See heap_reader.h.

#include "driver/reader/decode/heap_reader.h"

#include <climits>

namespace tally::reader {

HeapReader::HeapReader(const Image &Records, CatalogAccess &Code)
    : Records(Records), Code(Code), Lists(Records),
      Totals(Lists.findSection<layout::HeapTotals>(Records.header().Sections)) {}

bool HeapReader::hasLine(const layout::HeapAccount &Account) const {
  return std::min<uint64_t>(Account.Head.Size, Records.bytesFrom(&Account)) >=
         layout::AccountWithLineBytes;
}

model::HeapFigures HeapReader::figuresOf(const layout::HeapAccount *Account) const {
  if (!Account)
    return {};
  // A running process may be changing it.
  layout::HeapAccount Copy = *Account;
  layout::HeapLine Line = hasLine(*Account) ? lineOf(*Account) : layout::HeapLine{};
  model::HeapCounts Sum = {allocationsIn(Copy),
                           Copy.Bytes,
                           liveBlocksIn(Copy),
                           liveBytesIn(Copy),
                           peakBytesIn(Copy, Totals ? Totals->Peak : 0),
                           Line.ShortLived};
  llvm::StringRef File = Code.intern(Records.text(Line.File).substr(0, PATH_MAX));
  model::HeapFigures Result;
  if (countsInSums(Line))
    Result = {
        Sum, Copy.Failures, Copy.FailedBytes, {std::begin(Copy.Sizes), std::end(Copy.Sizes)}, {}};
  Result.Lines = {{File, Line.Line, Line.From != layout::Pool::None, Sum}};
  while (!Result.Sizes.empty() && Result.Sizes.back() == 0)
    Result.Sizes.pop_back();
  return Result;
}

model::HeapFigures HeapReader::figuresOf(const layout::Node &Path) {
  model::HeapFigures Sum;
  Lists.forEachSection(Path.Sections, [&](const layout::Section &Found, uint32_t Size) {
    if (Found.Kind == layout::HeapAccount::Is && Size >= sizeof(layout::HeapAccount) &&
        Lists.spend(Size - sizeof(Found)))
      Sum += figuresOf(reinterpret_cast<const layout::HeapAccount *>(&Found));
    return true;
  });
  return Sum;
}

void HeapReader::complete(model::Process &Into) const {
  if (!Totals)
    return;
  const layout::HeapAccount *Unprobed = Records.find(Totals->Unprobed);
  Into.Heap = {/*IsOn=*/true, /*HasLifetimes=*/Unprobed && hasLine(*Unprobed), Totals->PeakMargin,
               Totals->LostBlocks};
  Into.ToolBytes[static_cast<size_t>(layout::Part::HeapBlocks)] = Totals->TableBytes;
  if (!Into.Threads.empty())
    Into.Threads.front().Paths.front().Own.Heap += figuresOf(Unprobed);
}

} // namespace tally::reader
