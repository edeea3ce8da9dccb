// See short_threads.h.

#include "driver/reader/samples/short_threads.h"

#include "driver/reader/samples/shares.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {

void ShortThreads::collect() {
  // Two of the slowest kernel's ticks.
  constexpr uint64_t LongestShortNs = 20'000'000;
  constexpr size_t MostStacks = 256;
  ListWalk Lists(Records);
  Lists.forEach(Records.header().NewestThread, [&](const layout::Thread &Record) {
    const auto *Own = Lists.findSection<layout::ThreadTimes>(Record.Sections);
    if (!Own || !Records.find(Own->Start) ||
        Own->CpuNs / std::max(uint32_t{Record.Members}, 1U) > LongestShortNs)
      return;
    auto &Stacks = Samples[Own->Start];
    Lists.forEach(Own->NewestSample, [&](const layout::Sample &One) {
      if (One.CpuCount != 0 && One.Path == Record.Root && Records.find(One.Stack) &&
          (Stacks.size() < MostStacks || Stacks.count(One.Stack) != 0))
        Stacks[One.Stack] += static_cast<uint32_t>(One.CpuCount);
    });
  });
}

ShortThreads::CpuByStack ShortThreads::divide(const layout::StackFrame *Start, uint64_t CpuNs) {
  if (!Records.find(Start))
    return {{nullptr, CpuNs}};
  if (!std::exchange(IsCollected, true))
    collect();
  const auto &Stacks = Samples[Start];
  auto Counts = llvm::make_second_range(Stacks);
  Amounts Shares(Stacks.size());
  if (shareOut(CpuNs, {Counts.begin(), Counts.end()}, Shares) != 0)
    return {{Start, CpuNs}};
  CpuByStack Result;
  for (auto [Seen, Ns] : llvm::zip(Stacks, Shares))
    Result.emplace_back(Seen.first, Ns);
  return Result;
}

} // namespace tally::reader
