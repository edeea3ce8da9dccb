// See cold_calls.h.

#include "driver/reader/decode/cold_calls.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace tally::reader {
namespace {

struct Cache {
  size_t Functions; // how many it holds, with the data that they work on
  double MissCost;  // what fetching a line from the next level adds, in warm calls' probes
};
/// Of 32 KiB and 512 KiB. Misses of one call overlap, so each costs less than its latency.
constexpr Cache Caches[] = {{128, 1}, {1024, 2}};

// The cache lines that probes add to a call: a slot, a node and their own code, or else a handle
// and a counter.
constexpr double LinesOfFullProbes = 4;
constexpr double LinesOfLightProbes = 2;

} // namespace

uint64_t coldCallsNs(const layout::Header &Header, const ThreadFigures<std::vector> &Figures) {
  if (Header.Version == 1 || Figures.Paths.size() <= Caches[0].Functions)
    return 0;
  llvm::DenseMap<const layout::Function *, double> LinesByFunction;
  for (auto [Fn, Path] : llvm::zip(Figures.Functions, Figures.Paths))
    if (Fn && (Fn->Flags & (layout::FunctionIsNative | layout::FunctionIsRegion)) == 0)
      LinesByFunction[Fn] += static_cast<double>(Path.Calls) *
                             (layout::isLight(Fn) ? LinesOfLightProbes : LinesOfFullProbes);
  auto Lines = llvm::to_vector(llvm::make_second_range(LinesByFunction));
  llvm::sort(Lines);
  double Cost = 0;
  for (const Cache &Level : Caches) {
    llvm::ArrayRef<double> Evicted = Lines;
    Evicted = Evicted.drop_back(std::min(Lines.size(), Level.Functions));
    Cost += Level.MissCost * std::accumulate(Evicted.begin(), Evicted.end(), 0.0);
  }
  double NsPerCall = Header.CallCostQ8 / 256.0 * static_cast<double>(Header.NsPerTickQ32) / 0x1p32;
  return std::min(static_cast<uint64_t>(std::min(Cost * NsPerCall, 1e18)),
                  Figures.WallNs - Figures.OverheadNs);
}

} // namespace tally::reader
