// The buckets of latencies, and the percentiles that are read off them.

#include "driver/analysis/latency.h"
#include "rt/format/latency.h"
#include "tests/unit/catch.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

using namespace tally;

TEST_CASE("A bucket's middle is within 1.6% of every duration in it", "[latency]") {
  std::mt19937_64 Random(1);
  for (int Try = 0; Try < 20000; ++Try) {
    uint64_t Ticks = Random() >> (13 + (Random() % 51));
    size_t Bucket = layout::bucketOf(Ticks);
    REQUIRE(layout::fewestTicksIn(Bucket) <= Ticks);
    REQUIRE(Ticks < layout::fewestTicksIn(Bucket + 1));
    uint64_t Middle = layout::middleTicksOf(Bucket);
    REQUIRE((std::max(Middle, Ticks) - std::min(Middle, Ticks)) * 1000 <= Ticks * 16);
  }
  CHECK(layout::bucketOf(UINT64_MAX) + 1 == layout::OctaveCount * layout::BucketsPerOctave);
}

TEST_CASE("Percentiles over processes with different clocks are within 2%", "[latency]") {
  std::mt19937_64 Random(2);
  model::Profile Whole;
  std::vector<double> All;
  for (double NsPerTick : {0.31, 0.4, 1.0}) {
    std::lognormal_distribution<double> Durations(8 + NsPerTick, 2);
    std::map<size_t, uint64_t> Buckets;
    for (int Call = 0; Call < 10000; ++Call)
      ++Buckets[layout::bucketOf(
          static_cast<uint64_t>(All.emplace_back(Durations(Random)) / NsPerTick))];
    model::LatencyLog Log;
    model::Latency &Calls = Log.Functions.emplace_back();
    for (const auto &[Bucket, Count] : Buckets)
      Calls.Durations.push_back(
          {static_cast<uint64_t>(static_cast<double>(layout::middleTicksOf(Bucket)) * NsPerTick),
           Count});
    Whole.Processes.emplace_back().Latencies = std::make_shared<const model::LatencyLog>(Log);
  }
  std::sort(All.begin(), All.end());
  std::vector<analysis::LatencyRow> Rows = analysis::sumLatencies(Whole);
  REQUIRE(Rows.size() == 1);
  CHECK(Rows[0].Calls == All.size());
  for (uint64_t Thousandths : {500, 900, 990, 999, 1000}) {
    double Exact = All[(All.size() * Thousandths / 1000) - 1];
    CHECK(std::abs((static_cast<double>(Rows[0].percentile(Thousandths)) / Exact) - 1) < 0.02);
  }
}
