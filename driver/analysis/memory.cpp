// See memory.h.

#include "driver/analysis/memory.h"

namespace tally::analysis {

using model::HeapFigures;

HeapFigures sumHeap(Threads Scope) {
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
    Sum.HasLifetimes |= Process.Heap.HasLifetimes;
    Sum.PeakMargin += Process.Heap.PeakMargin;
    Sum.LostBlocks += Process.Heap.LostBlocks;
  }
  return Sum;
}

bool hasHeap(const model::Profile &Whole) { return sumAccounting(Whole).IsOn; }

std::array<uint64_t, layout::PartCount + 1> sumToolBytes(llvm::ArrayRef<model::Process> Processes) {
  std::array<uint64_t, layout::PartCount + 1> Parts = {};
  for (const model::Process &One : Processes) {
    for (size_t Part = 0; Part < layout::PartCount; ++Part)
      Parts[Part] += One.ToolBytes[Part];
    Parts.back() += One.UnusedToolBytes;
  }
  return Parts;
}

model::Memory sumResident(const model::Profile &Whole) {
  model::Memory Sum;
  for (const model::Process &Process : Whole.Processes) {
    const model::Memory &One = Process.Resident;
    Sum.RssBytes += One.RssBytes;
    Sum.PeakRssBytes += One.PeakRssBytes;
    Sum.SwapBytes += One.SwapBytes;
    Sum.MinorFaults += One.MinorFaults;
    Sum.MajorFaults += One.MajorFaults;
    for (size_t Kind = 0; Kind < layout::PageKindCount; ++Kind)
      Sum.Pages[Kind] += One.Pages[Kind];
    if (One.Allocator) {
      model::AllocatorView Old = Sum.Allocator.value_or(model::AllocatorView());
      Sum.Allocator = {std::max(Old.TimeNs, One.Allocator->TimeNs),
                       Old.InUseBytes + One.Allocator->InUseBytes,
                       Old.FreeBytes + One.Allocator->FreeBytes};
    }
  }
  return Sum;
}

} // namespace tally::analysis
