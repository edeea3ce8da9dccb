// What counts as a change of time, and as the same function in two builds.

#include "driver/analysis/comparison.h"
#include "tests/unit/catch.h"

#include <random>

using namespace tally;
using analysis::Fate;

namespace {

constexpr uint64_t Millisecond = 1'000'000;

struct Row {
  std::string Symbol;
  std::string File;
  uint64_t Calls = 1;
  uint64_t SelfNs = 0;
  std::optional<uint64_t> Samples = std::nullopt; // none if the time is exact
};

model::Profile profileOf(const std::vector<Row> &Rows) {
  model::Profile Whole;
  model::Process &Process = Whole.Processes.emplace_back();
  model::Thread &Thread = Process.Threads.emplace_back();
  Thread.Paths.emplace_back();
  for (const Row &One : Rows) {
    model::Path &Path = Thread.Paths.emplace_back();
    Path.Fn = Whole.Code.addFunction({Whole.Code.intern(One.Symbol), Whole.Code.intern(One.File)},
                                     /*OnePerSymbol=*/false);
    Path.Own.Calls = One.Calls;
    Path.Own.SelfNs = Path.Own.TotalNs = Path.FunctionTotalNs = One.SelfNs;
    Path.Own.SelfIsEstimated = Path.Own.TotalIsEstimated = One.Samples.has_value();
    Path.Own.SelfSamples = Path.Own.TotalSamples = One.Samples.value_or(0);
    Process.WallNs += One.SelfNs;
  }
  return Whole;
}

/// The symbols of the functions that are not the same, each after "~", "+" or "-".
std::string changesOf(const std::vector<Row> &OldRows, const std::vector<Row> &NewRows) {
  model::Profile Old = profileOf(OldRows);
  model::Profile New = profileOf(NewRows);
  model::Names OldNames(Old.Code);
  model::Names NewNames(New.Code);
  std::string Text;
  for (const analysis::Change &One :
       analysis::compare({Old, OldNames}, {New, NewNames}, {}).Functions) {
    if (One.Is == Fate::Removed)
      Text += "-" + OldNames.symbol(One.Old.Fn).str();
    else if (One.Is != Fate::Same)
      Text += (One.Is == Fate::Added ? "+" : "~") + NewNames.symbol(One.New.Fn).str();
  }
  return Text;
}

} // namespace

TEST_CASE("Two samplings of one program show no change", "[diff]") {
  std::mt19937 Random(1);
  auto Sampled = [&] {
    std::vector<Row> Rows;
    for (double Mean : {0.2, 1.0, 3.0, 10.0, 30.0, 100.0}) {
      uint64_t Samples = std::poisson_distribution<uint64_t>(Mean)(Random);
      Rows.push_back({"f" + std::to_string(Rows.size()), "", 1, Samples * Millisecond, Samples});
    }
    return Rows;
  };
  for (int Round = 0; Round < 200; ++Round)
    REQUIRE(changesOf(Sampled(), Sampled()).empty());
}

TEST_CASE("A time changes if it has the samples to show it, or is exact", "[diff]") {
  auto Lasting = [](uint64_t Ms, std::optional<uint64_t> Samples) {
    return std::vector<Row>{{"f", "", 1, Ms * Millisecond, Samples}};
  };
  CHECK(changesOf(Lasting(10, 10), Lasting(20, 20)).empty());
  CHECK(changesOf(Lasting(100, 100), Lasting(200, 200)) == "~f");
  CHECK(changesOf(Lasting(10, {}), Lasting(20, {})) == "~f");
  CHECK(changesOf(Lasting(100, {}), Lasting(105, {})).empty());
}

TEST_CASE("A slower machine is told from a slower function", "[diff]") {
  auto IsScaledTo = [](std::array<uint64_t, 3> Ms, uint64_t Calls) {
    auto Lasting = [](std::array<uint64_t, 3> Times, uint64_t Count) {
      return profileOf({{"f", "", Count, Times[0] * Millisecond},
                        {"g", "", Count, Times[1] * Millisecond},
                        {"h", "", Count, Times[2] * Millisecond}});
    };
    model::Profile Old = Lasting({100, 80, 60}, 1000);
    model::Profile New = Lasting(Ms, Calls);
    model::Names OldNames(Old.Code);
    model::Names NewNames(New.Code);
    return analysis::compare({Old, OldNames}, {New, NewNames}, {}).IsEvenlyScaled;
  };
  CHECK(IsScaledTo({205, 155, 120}, 1002));
  CHECK(IsScaledTo({50, 40, 30}, 1000));
  CHECK_FALSE(IsScaledTo({200, 160, 120}, 2000));
  CHECK_FALSE(IsScaledTo({200, 180, 60}, 1000));
  CHECK_FALSE(IsScaledTo({100, 80, 60}, 1000));
}

TEST_CASE("Functions match across builds", "[diff]") {
  CHECK(changesOf({{"f.llvm.12", "/a/x.c"}, {"g", "/a/x.c"}},
                  {{"f.llvm.98", "/b/x.c"}, {"g", "/b/moved.c"}})
            .empty());
  // The linker numbers static functions in the order in which it meets them.
  CHECK(changesOf({{"h", "/a/x.c", 1}, {"h.5", "/a/y.c", 2}},
                  {{"h.7", "/b/x.c", 1}, {"h", "/b/y.c", 2}})
            .empty());
  CHECK(changesOf({{"h", "/a/x.c", 1}, {"h", "/a/y.c", 2}}, {{"h", "/b/y.c", 2}}) == "-h");
  CHECK(changesOf({{"f1", "x.c"}}, {{"f2", "x.c"}}) == "+f2-f1");
}
