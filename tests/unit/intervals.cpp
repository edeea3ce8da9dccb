// The arithmetic of marks: an interval has the difference of counters, and the levels at its end.

#include "rt/format/interval.h"
#include "rt/format/thread_walk.h"
#include "tests/unit/catch.h"
#include "tests/unit/profile_builder.h"

using namespace tally;

namespace {

/// main calls step from its first site. Nothing is open, so only the figures set here count.
struct Run {
  Run() { Main->Tree->HasEnded = 1; }

  Image whole() const { return {Made.bytes().data(), Made.bytes().size()}; }
  Scratch mark() const { return MarkTaker::take(whole(), 0, layout::MarkKind::FromOutside); }

  void step(int64_t Calls, uint64_t Ticks) const {
    layout::slotsOf(*Main)[1].Counter -= Calls;
    Step->Owned += Ticks;
  }

  ThreadFigures<std::vector> between(const Scratch &From, const Scratch &To) const {
    Scratch Copy = IntervalMaker::make(whole(), From.mark(), To.mark(), [] { return UINT64_MAX; });
    Image Records(Copy.bytes(), Copy.size());
    ThreadWalk<std::vector> Walk(Records);
    return Walk.figuresOf(*Walk.threads().at(0));
  }

  test::ProfileBuilder Made;
  layout::Node *Main =
      Made.call(Made.thread("app"), 0,
                Made.function("main", {layout::SiteKind::Bound, layout::SiteKind::Bound}), 1, 10);
  layout::Node *Step = Made.call(Main, 1, Made.function("step"), 5, 100);
};

constexpr size_t MainPath = 1;
constexpr size_t StepPath = 2;

} // namespace

TEST_CASE("Adjoining intervals add up to the whole") {
  Run One;
  Scratch First = One.mark();
  One.step(7, 300);
  Scratch Second = One.mark();
  One.step(1, 20);
  Scratch None;
  auto Expect = [&](const Scratch &From, const Scratch &To, uint64_t Calls, uint64_t Ns) {
    PathFigures Path = One.between(From, To).Paths.at(StepPath);
    CHECK(Path.Calls == Calls);
    CHECK(Path.SelfNs == Ns);
  };
  Expect(None, First, 5, 100);
  Expect(First, Second, 7, 300);
  Expect(Second, None, 1, 20);
  Expect(None, None, 13, 420);
}

TEST_CASE("Turning hot between two marks changes no count") {
  Run One;
  Scratch First = One.mark();
  layout::slotsOf(*One.Main)[1].Counter += layout::UntimedBias;
  One.step(1000, 0);
  CHECK(One.between(First, One.mark()).Paths.at(StepPath).Calls == 1000);
}

TEST_CASE("A path that is made after an interval's end is not in it") {
  Run One;
  Scratch End = One.mark();
  One.Made.call(One.Main, 2, One.Made.function("late"), 1, 50);
  CHECK(One.between({}, End).Paths.size() == 3);
  CHECK(One.between(End, {}).Paths.at(3).SelfNs == 50);
}

TEST_CASE("Time that was owned before an interval and lent in it stays out of it") {
  Run One;
  Scratch First = One.mark();
  One.step(1, 0);
  One.Main->Owned += 30;
  One.Main->Lent = One.Step->Received = 40;
  ThreadFigures<std::vector> Figures = One.between(First, One.mark());
  CHECK(Figures.Paths.at(MainPath).SelfNs == 0);
  CHECK(Figures.Paths.at(StepPath).SelfNs == 30);
}
