// The same calls cost more when they are spread over more functions than the caches hold.

#include "driver/reader/decode/cold_calls.h"
#include "tests/unit/catch.h"

namespace tally::reader {
namespace {

/// Each function is called 1,000 times, and a warm call's probes take a nanosecond.
uint64_t costOf(size_t FunctionCount, uint8_t Flags) {
  layout::Header Header = {};
  Header.Version = 2;
  Header.CallCostQ8 = 256;
  Header.NsPerTickQ32 = uint64_t{1} << 32;
  std::vector<layout::Function> Functions(FunctionCount);
  ThreadFigures<std::vector> Figures;
  Figures.WallNs = 1'000'000'000;
  for (layout::Function &Fn : Functions) {
    Fn.Flags = Flags;
    Figures.Functions.push_back(&Fn);
    Figures.Paths.emplace_back().Calls = 1000;
  }
  return coldCallsNs(Header, Figures);
}

TEST_CASE("only functions beyond those that a cache holds add to the probes' cost") {
  CHECK(costOf(128, 0) == 0);
  CHECK(costOf(130, 0) == 2 * 1000 * 4);
  CHECK(costOf(130, layout::FunctionIsLight) == 2 * 1000 * 2);
  CHECK(costOf(1025, 0) == (897 * 1000 * 4) + (1000 * 8));
  CHECK(costOf(1025, layout::FunctionIsNative) == 0);
}

} // namespace
} // namespace tally::reader
