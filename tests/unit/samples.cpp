// How samples become the CPU time, the waits and the paths of a report.

#include "driver/analysis/comparison.h"
#include "driver/reader/samples/dispatch_time.h"
#include "driver/reader/samples/overhead.h"
#include "tests/fuzz/every_view.h"
#include "tests/unit/catch.h"
#include "tests/unit/profile_builder.h"

#include <random>

using namespace tally;
using layout::SiteKind;
using test::ProfileBuilder;

namespace {

constexpr uint64_t Ms = 1'000'000;

model::Figures rowOf(const model::Profile &Whole, llvm::StringRef Symbol) {
  for (const analysis::FunctionRow &Row : analysis::sumFunctions(analysis::threadsOf(Whole)))
    if (Whole.Code.function(Row.Fn).Symbol == Symbol)
      return Row.Sum;
  FAIL("there is no row for " << Symbol.str());
  return {};
}

void checkSums(const model::Profile &Whole) {
  std::vector<const model::Thread *> Threads = analysis::threadsOf(Whole);
  model::Figures Sum;
  for (const analysis::FunctionRow &Row : analysis::sumFunctions(Threads)) {
    CHECK(Row.Sum.SelfNs <= Row.Sum.TotalNs);
    CHECK(Row.Sum.Cpu.Ns <= Row.Sum.Cpu.TotalNs);
    Sum += Row.Sum;
  }
  CHECK(Sum.SelfNs == analysis::wallNsOf(Threads));
  CHECK(Sum.Cpu.Ns == analysis::timesOf(Threads).CpuNs);
  CHECK(Sum.Cpu.RunnableNs == analysis::timesOf(Threads).RunnableNs);
  CHECK(Sum.Cpu.BlockedNs == analysis::timesOf(Threads).BlockedNs);
}

/// main (1 s) calls work (3 s), which it runs in, solve (4 s), which runs in a library, and read
/// (2 s), in which it is blocked.
struct Solver {
  explicit Solver(uint64_t WorkNs = 3000 * Ms) {
    layout::Node *Root = Made.thread("app");
    Main = Made.call(Root, 0,
                     Made.function("main", {SiteKind::Bound, SiteKind::Bound, SiteKind::Bound}), 1,
                     1000 * Ms);
    Work = Made.call(Main, 1, Made.function("work"), 10, WorkNs);
    layout::Node *Solve = Made.call(Main, 2, Made.native("solve"), 10, 4000 * Ms);
    layout::Node *Read = Made.call(Main, 3, Made.native("read"), 10, 2000 * Ms);
    Times = Made.times(Root, 8000 * Ms);
    Made.sample(Times, Main, 1000 * Ms);
    Made.sample(Times, Work, 3000 * Ms);
    auto *Caller = Made.frame(nullptr, "/nowhere/app", 0x10, layout::FrameHasNode);
    auto *Entry = Made.frame(Caller, "/nowhere/libx.so", 0x20);
    auto *Kernel = Made.frame(Entry, "/nowhere/libx.so", 0x30);
    Made.sample(Times, Solve, 1000 * Ms, Entry);
    Made.sample(Times, Solve, 3000 * Ms, Kernel);
    auto *Wrapper = Made.frame(Caller, "/nowhere/libc.so.6", 0x40);
    Made.sample(Times, Read, 0, Made.frame(Wrapper, "/nowhere/libc.so.6", 0x50))->BlockedNs =
        1900 * Ms;
  }

  ProfileBuilder Made;
  layout::Node *Main;
  layout::Node *Work;
  layout::ThreadTimes *Times;
};

} // namespace

TEST_CASE("A native row opens into the functions below it, and keeps its total") {
  model::Profile Whole = Solver().Made.read();
  checkSums(Whole);
  model::Figures Solve = rowOf(Whole, "solve");
  CHECK(std::tie(Solve.Calls, Solve.SelfNs, Solve.TotalNs) == std::tuple(10, 1000 * Ms, 4000 * Ms));
  CHECK(std::tie(Solve.Cpu.Ns, Solve.Cpu.TotalNs) == std::tuple(1000 * Ms, 4000 * Ms));
  model::Figures Kernel = rowOf(Whole, "libx.so+0x30");
  CHECK(model::isOnlySampled(Kernel));
  CHECK(std::tie(Kernel.SelfNs, Kernel.Cpu.Ns) == std::tuple(3000 * Ms, 3000 * Ms));
  CHECK(rowOf(Whole, "main").Cpu.TotalNs == 8000 * Ms);
}

TEST_CASE("A wait stays with the function of the C library that was called") {
  model::Figures Read = rowOf(Solver().Made.read(), "read");
  CHECK(std::tie(Read.SelfNs, Read.Cpu.BlockedNs, Read.Cpu.Ns) ==
        std::tuple(2000 * Ms, 2000 * Ms, 0));
  CHECK(!Read.SelfIsEstimated);
}

TEST_CASE("A stall is charged to no function, and is no change") {
  Solver Stopped(3800 * Ms);
  Stopped.Made.sample(Stopped.Times, Stopped.Work, 0)->StalledNs = 800 * Ms;
  Stopped.Times->StoppedNs = 800 * Ms;
  model::Profile Whole = Stopped.Made.read();
  checkSums(Whole);
  CHECK(rowOf(Whole, "work").TotalNs == 3000 * Ms);
  CHECK(rowOf(Whole, "main").TotalNs == 10'000 * Ms);
  CHECK(rowOf(Whole, "[stalled]").SelfNs == 800 * Ms);

  model::Profile Old = Solver().Made.read();
  model::Names OldNames(Old.Code), NewNames(Whole.Code);
  for (const analysis::Change &One :
       analysis::compare({Old, OldNames}, {Whole, NewNames}, {}).Functions)
    CHECK(One.Is == analysis::Fate::Same);
}

TEST_CASE("Waiting for a core is neither CPU time nor a change") {
  Solver Crowded(6000 * Ms);
  Crowded.Times->RunnableNs = 3000 * Ms;
  model::Profile Whole = Crowded.Made.read();
  checkSums(Whole);
  model::CpuFigures Work = rowOf(Whole, "work").Cpu;
  CHECK(std::tie(Work.Ns, Work.RunnableNs, Work.BlockedNs) == std::tuple(3000 * Ms, 3000 * Ms, 0));

  model::Profile Old = Solver().Made.read();
  model::Names OldNames(Old.Code), NewNames(Whole.Code);
  for (const analysis::Change &One :
       analysis::compare({Old, OldNames}, {Whole, NewNames}, {}).Functions)
    CHECK(One.Is == analysis::Fate::Same);
}

TEST_CASE("A real change shows, however busy the machine was") {
  auto ProfileOf = [](uint64_t CpuNs, uint64_t RunnableNs) {
    ProfileBuilder Made;
    layout::Node *Root = Made.thread("");
    layout::Node *Main = Made.call(Root, 0, Made.function("main"), 1, CpuNs + RunnableNs);
    Made.sample(Made.times(Root, CpuNs, RunnableNs), Main, CpuNs);
    return Made.read();
  };
  model::Profile Old = ProfileOf(400 * Ms, 8000 * Ms);
  model::Profile New = ProfileOf(200 * Ms, 0);
  model::Names OldNames(Old.Code), NewNames(New.Code);
  CHECK(analysis::compare({Old, OldNames}, {New, NewNames}, {}).Sum.Self.IsReal);
}

TEST_CASE("A short run has its CPU time by the clock, unless it slept unseen") {
  auto CpuOfShort = [](uint64_t CpuNs) {
    ProfileBuilder Made;
    layout::Node *Root = Made.thread("");
    layout::Node *Main = Made.call(Root, 0, Made.function("main", {SiteKind::Bound}), 1, 6 * Ms);
    layout::Node *Short = Made.call(Main, 1, Made.function("short"), 1, 4 * Ms);
    Made.sample(Made.times(Root, CpuNs), CpuNs == 10 * Ms ? Main : Short, 4 * Ms);
    model::Profile Whole = Made.read();
    checkSums(Whole);
    auto MsOf = [&](const char *Name) { return (rowOf(Whole, Name).Cpu.Ns + (Ms / 2)) / Ms * Ms; };
    return std::pair(MsOf("main"), MsOf("short"));
  };
  CHECK(CpuOfShort(10 * Ms) == std::pair(6 * Ms, 4 * Ms));
  CHECK(CpuOfShort(4 * Ms) == std::pair(0 * Ms, 4 * Ms));
}

TEST_CASE("Sites that lead to one path share its time by their samples") {
  ProfileBuilder Made;
  layout::Node *Root = Made.thread("");
  layout::Node *Main =
      Made.call(Root, 0, Made.function("main", {SiteKind::Bound, SiteKind::Bound}), 1, Ms);
  layout::Node *Lock = Made.call(Main, 1, Made.native("lock"), 1000, 100 * Ms);
  layout::slotsOf(*Main)[2] = layout::slotsOf(*Main)[1];
  layout::Sample *Wait = Made.sample(Made.times(Root, Ms), Lock, 0);
  Wait->BlockedNs = 95 * Ms;
  Wait->Caller = Main;
  Wait->SiteIndex = 2;
  model::Profile Whole = Made.read();
  std::map<uint32_t, uint64_t> ByLine;
  for (const analysis::SiteRow &Site : analysis::sumSites(analysis::threadsOf(Whole)))
    ByLine[Whole.Code.site(Site.From).Line] = Site.sum().TotalNs;
  CHECK(ByLine == std::map<uint32_t, uint64_t>{{11, 0}, {12, 100 * Ms}});
}

TEST_CASE("The wait for a call's target goes to the targets that were in doubt") {
  enum : uint32_t { Root, Caller, First, Second, Timed, Only, Count };
  model::Thread Thread;
  for (uint32_t Id = Root; Id < Count; ++Id)
    Thread.Paths.push_back({Id, Id > Caller ? Caller : Root, {}});
  for (uint32_t Target : {First, Second, Timed})
    Thread.Calls.push_back({Caller, Target, 1, CallKind::Virtual, 3'000'000});
  Thread.Calls.push_back({Caller, Only, 2, CallKind::Virtual, 9'000'000});
  reader::Evidence Seen(Count);
  Seen.SelfNs = Seen.CpuNs = {0, 800 * Ms, 50 * Ms, 50 * Ms, 50 * Ms, 50 * Ms};
  Seen.Pools = {Root, Caller, Caller, Caller, Timed, Caller};
  Seen.IsSwitchedOff.resize(Count);
  reader::DispatchSamples Found;
  Found.CpuNs = Found.CpuNsByCaller[Caller] = 312 * Ms;
  Found.RoutineNs = 2;
  Found.Count = 75;

  reader::handOnDispatchTime(Found, Thread, Seen);
  CHECK(reader::sumOf(Seen.SelfNs) == 1000 * Ms);
  CHECK(Seen.CpuNs == Seen.SelfNs);
  for (uint64_t &Ns : Seen.SelfNs)
    Ns = llvm::divideNearest(Ns, Ms);
  CHECK(Seen.SelfNs == reader::Amounts{0, 600, 150, 150, 50, 50});
}

TEST_CASE("--net moves no time from one timed call into another") {
  ProfileBuilder Made;
  Made.header().CallCostQ8 = 256;
  layout::Node *Root = Made.thread("app");
  layout::Node *Main =
      Made.call(Root, 0, Made.function("main", {SiteKind::Bound, SiteKind::Bound}), 1, Ms);
  auto CallHot = [&](uint32_t Site, const char *Name, layout::Function *Callee) {
    layout::Node *Timed = Made.call(Main, Site, Made.function(Name, {SiteKind::Bound}), 1, Ms);
    layout::Node *Hot = Made.call(Timed, 1, Callee, 1000, 1000 * Ms);
    Hot->Timer = layout::TimerState::Hot;
    return Hot;
  };
  layout::Node *Step = CallHot(1, "work", Made.function("step"));
  layout::Node *Poll = CallHot(2, "wait", Made.native("poll"));
  // By chance, the samples have found more time in step than its caller has lasted.
  layout::ThreadTimes *Times = Made.times(Root, 1300 * Ms);
  Made.sample(Times, Step, 1300 * Ms);
  Made.sample(Times, Poll, 0)->BlockedNs = 700 * Ms;
  model::Profile Net;
  Net.IsNet = true;
  Made.readInto(Net);
  CHECK(rowOf(Net, "step").SelfNs <= 1001 * Ms);
  CHECK(rowOf(Net, "poll").SelfNs >= 999 * Ms);
}

TEST_CASE("A stack that loops is damage, and loses no time") {
  Solver Looping;
  layout::StackFrame *Frame = Looping.Made.frame(nullptr, "/nowhere/app", 0x10);
  Frame->Caller = Frame;
  Looping.Made.sample(Looping.Times, Looping.Main, 40 * Ms, Frame);
  model::Profile Whole = Looping.Made.read();
  checkSums(Whole);
  CHECK(Whole.Losses.size() == 1);
}

TEST_CASE("Every view of damaged samples is well formed") {
  const std::string Whole = Solver().Made.bytes().str();
  std::mt19937_64 Random(14);
  for (size_t Round = 0; Round < 400; ++Round) {
    std::string Bytes = Whole;
    for (int Word = 0; Word < 3; ++Word) {
      // Other words of the profile make likely pointers, and the samples are in its second half.
      auto AnyWord = [&] { return (Bytes.size() - 8 - (Random() % (Bytes.size() / 2))) / 8 * 8; };
      uint64_t Value = Random() >> (Random() % 64);
      if (Random() % 2 == 0)
        std::memcpy(&Value, &Whole[AnyWord()], sizeof(Value));
      std::memcpy(&Bytes[AnyWord()], &Value, sizeof(Value));
    }
    INFO("round " << Round);
    REQUIRE(test::viewsAreWellFormed(llvm::cantFail(test::readBytes(Bytes)), Round));
  }
}

TEST_CASE("Calls cost more than in rehearsal, unless the program does little else") {
  CHECK(reader::likelyOverheadNs(0, 1000) == 0);
  CHECK(reader::likelyOverheadNs(100, 1050) == 131);
  CHECK(reader::likelyOverheadNs(700, 1000) == 700);
  CHECK(reader::likelyOverheadNs(700, 0) == 700);
}
