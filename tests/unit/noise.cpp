// The test that tells a change between two sets of runs from chance.

#include "driver/analysis/noise.h"
#include "tests/unit/catch.h"

#include <cmath>
#include <random>

namespace tally::analysis {
namespace {

bool differ(const MeanDifference &Found) { return std::abs(Found.New - Found.Old) > Found.Margin; }

TEST_CASE("pairs show a change that the machine's drift hides", "[noise]") {
  std::vector<double> Old = {100, 110, 120, 130, 140, 150};
  std::vector<double> Slower = {105, 116, 126, 136, 147, 157};
  CHECK(!differ(compareMeans(Old, Slower, 0.01)));
  CHECK(differ(comparePairs(Old, Slower, 0.01)));
  CHECK(!differ(comparePairs(Old, {103, 108, 125, 127, 141, 190}, 0.01)));
}

TEST_CASE("Student's bounds are those of the tables", "[noise]") {
  CHECK(std::abs(studentBound(1, 0.05) - 12.706) < 0.001);
  CHECK(std::abs(studentBound(4, 0.01) - 4.604) < 0.001);
  CHECK(std::abs(studentBound(9, 0.05) - 2.262) < 0.001);
  CHECK(std::abs(studentBound(30, 0.001) - 3.646) < 0.001);
}

TEST_CASE("one disturbed run neither makes a change nor hides one", "[noise]") {
  CHECK(!differ(compareMeans({100, 101, 99, 100, 102}, {100, 101, 99, 100, 900}, 0.01)));
  CHECK(differ(compareMeans({100, 101, 99, 100, 900}, {110, 111, 109, 110, 112}, 0.01)));
}

TEST_CASE("false alarms are as rare as was asked for", "[noise]") {
  std::mt19937 Source(1); // NOLINT(bugprone-random-generator-seed)
  std::lognormal_distribution<double> Time(0, 0.3);
  auto Runs = [&](size_t Count) {
    std::vector<double> Times(Count);
    for (double &One : Times)
      One = Time(Source);
    return Times;
  };
  for (size_t Count : {3, 5, 10}) {
    int Alarms = 0;
    for (int Try = 0; Try < 2000; ++Try)
      Alarms += differ(compareMeans(Runs(Count), Runs(Count), 0.01)) ? 1 : 0;
    CHECK(Alarms < 40);
  }
}

} // namespace
} // namespace tally::analysis
