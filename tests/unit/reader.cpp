// The reader: what it makes of sound profiles, and that no bytes can harm it.

#include "driver/analysis/notes.h"
#include "tests/fuzz/every_export.h"
#include "tests/fuzz/every_view.h"
#include "tests/unit/catch.h"
#include "tests/unit/profile_builder.h"

#include <csignal>
#include <random>

using namespace tally;
using layout::SiteKind;
using test::ProfileBuilder;

namespace {

std::vector<model::Figures> rowsOf(const model::Profile &Whole, llvm::StringRef Symbol) {
  std::vector<model::Figures> Rows;
  for (const analysis::FunctionRow &Row : analysis::sumFunctions(analysis::threadsOf(Whole)))
    if (Whole.Code.function(Row.Fn).Symbol == Symbol)
      Rows.push_back(Row.Sum);
  return Rows;
}

/// The error, or else the first loss, or else nothing.
std::string complaintAbout(llvm::StringRef Bytes) {
  llvm::Expected<model::Profile> Whole = test::readBytes(Bytes);
  if (!Whole)
    return takeProblem(Whole.takeError()).What;
  return Whole->Losses.empty() ? "" : Whole->Losses.front().What;
}

bool says(llvm::StringRef Text, llvm::StringRef Part) { return Text.contains(Part); }

reader::Origin origin(const char *Path, uint64_t Start, std::vector<uint64_t> Pids,
                      const char *Name = "", uint64_t Boot = 1) {
  reader::Origin Made{Path, Name, Boot, Start};
  for (size_t At = 0; At < Pids.size(); ++At)
    Made.Lineage[At] = {Pids[At], 7};
  return Made;
}

} // namespace

TEST_CASE("Figures add up over threads and processes") {
  model::Profile Whole = test::sampleProfile().read();
  test::sampleProfile().readInto(Whole);
  model::Figures Draw = rowsOf(Whole, "_Z4drawi").at(0);
  CHECK(Draw.Calls == 6);
  CHECK(Draw.ChildCalls == 10'000);
  CHECK(Draw.SelfNs == 500'000);
  CHECK(Draw.TotalNs == 2'200'000);
  CHECK(Draw.ShortestNs == 50'000);
  CHECK(Draw.LongestNs == 100'000);
  CHECK(analysis::sumKinds(analysis::threadsOf(Whole)) ==
        analysis::KindCounts{6, 10'000, 0, 10, 0});
  CHECK(analysis::sumSites(analysis::threadsOf(Whole)).size() == 4);
  CHECK_FALSE(analysis::isPartial(Whole));
}

TEST_CASE("Static functions of one name are two rows, and copies of an inline function are one") {
  bool IsInline = GENERATE(false, true);
  uint8_t Flags = IsInline ? layout::FunctionIsInline : layout::FunctionIsLocal;
  ProfileBuilder Made;
  layout::Node *Outer =
      Made.call(Made.thread(""), 0, Made.function("f", {SiteKind::Bound}, Flags, "a.c"), 1, 10);
  Made.call(Outer, 1, Made.function("f", {}, Flags, "b.c"), 2, 20);
  std::vector<model::Figures> Rows = rowsOf(Made.read(), "f");
  REQUIRE(Rows.size() == (IsInline ? 1 : 2));
  CHECK(Rows[0].Calls == (IsInline ? 3 : 1));
  CHECK(Rows[0].TotalNs == 30);
}

TEST_CASE("Machine sites at one place merge, unless the line is unknown") {
  uint32_t Line = GENERATE(0, 5);
  ProfileBuilder Made;
  layout::Function *Main = Made.function("main", {SiteKind::Bound, SiteKind::Bound});
  layout::sitesOf(*Main)[0].Line = layout::sitesOf(*Main)[1].Line = Line;
  layout::Node *Top = Made.call(Made.thread(""), 0, Main, 1, 10);
  Made.call(Top, 1, Made.native("read"), 1, 10);
  layout::slotsOf(*Top)[2] = layout::slotsOf(*Top)[1];
  CHECK(analysis::sumSites(analysis::threadsOf(Made.read())).size() == (Line == 0 ? 2 : 1));
}

TEST_CASE("Native code with no symbol is named by its file and address") {
  ProfileBuilder Made;
  layout::Function *Fn = Made.function("", {}, layout::FunctionIsNative, "gone/libfoo.so");
  Fn->Address = 0x12ab;
  Made.call(Made.thread(""), 0, Fn, 1, 10);
  CHECK(rowsOf(Made.read(), "libfoo.so+0x12ab").size() == 1);
}

TEST_CASE("A process that left no word ended as its last call suggests") {
  ProfileBuilder Made = test::sampleProfile();
  Made.header().Ended = layout::Ending::Unknown;
  auto After = [&](layout::Role LastCall, bool IsLive = false) {
    Made.header().NewestThread->Previous->LastSeen->Fn->Does = LastCall;
    return Made.read(IsLive).Processes.at(0);
  };
  CHECK(After(layout::Role::None).Ended == model::Ending::Killed);
  CHECK(After(layout::Role::Execs).Ended == model::Ending::Exec);
  CHECK(After(layout::Role::Execs, /*IsLive=*/true).Ended == model::Ending::Running);
  CHECK(After(layout::Role::ExitsAtOnce).ExitedAtOnce);
  CHECK(After(layout::Role::Aborts).Signal == SIGABRT);
}

TEST_CASE("Runs are joined by descent and by name, and ordered by their start") {
  std::string Runs;
  for (const reader::Run &Files : reader::groupIntoRuns(
           {origin("grandchild", 9, {12, 11, 10, 1}), origin("sibling", 3, {20, 1}),
            origin("parent", 1, {10, 1}), origin("execed", 2, {10, 1}),
            origin("other-boot", 4, {10, 1}, "", 2), origin("rank0", 5, {30}, "job"),
            origin("rank1", 6, {30}, "job", 3), origin("helper", 7, {31, 30}, "", 3)})) {
    for (const reader::Origin &File : Files)
      Runs += File.Path + " ";
    Runs += "| ";
  }
  CHECK(Runs == "parent execed grandchild | sibling | other-boot | rank0 rank1 helper | ");
}

TEST_CASE("Each kind of bad file has its own message") {
  CHECK(says(complaintAbout(""), "it is empty"));
  CHECK(says(complaintAbout(std::string(500, '\0')), "no header yet"));
  CHECK(says(complaintAbout("#!/bin/sh\n"), "not a Tally profile"));
  ProfileBuilder Made = test::sampleProfile();
  CHECK(says(complaintAbout(Made.bytes().take_front(100)), "truncated within its header"));
  Made.header().NewestThread->NewestNode->Previous = Made.header().NewestThread->NewestNode;
  CHECK(says(complaintAbout(Made.bytes()), "is damaged"));
  CHECK(rowsOf(Made.read(), "main").size() == 1);
  Made.header().Flags = layout::FileIsIncomplete;
  CHECK(says(complaintAbout(Made.bytes()), "could not grow"));
  Made.header().Sizes.OfNode = 8;
  CHECK(says(complaintAbout(Made.bytes()), "header is damaged"));
  Made.header().Version = 9;
  CHECK(says(complaintAbout(Made.bytes()), "uses format 9"));
}

TEST_CASE("Every truncation is named as one") {
  ProfileBuilder Made = test::sampleProfile();
  for (size_t Size = 1; Size < Made.bytes().size(); Size += 7)
    REQUIRE(says(complaintAbout(Made.bytes().take_front(Size)), "truncated"));
}

TEST_CASE("Any corruption gives an error or a well-formed report") {
  ProfileBuilder Made = test::sampleProfile();
  Made.sampleMemory(Made.header().NewestThread->NewestNode);
  std::mt19937_64 Random(1);
  size_t Partial = 0;
  for (size_t Round = 0; Round < 1000; ++Round) {
    std::string Bytes = Made.bytes().str();
    auto AnyWord = [&] { return Random() % (Bytes.size() / 8) * 8; };
    for (size_t Count = Random() % 16 + 1; Count > 0; --Count) {
      uint64_t Values[] = {0, UINT64_MAX, Random(), Random() % 300, Made.header().Base + AnyWord(),
                           0};
      std::memcpy(&Values[5], &Bytes[AnyWord()], 8);
      uint64_t Value = Values[Random() % std::size(Values)];
      std::memcpy(&Bytes[AnyWord()], &Value, 8);
    }
    CAPTURE(Round);
    llvm::Expected<model::Profile> Whole = test::readBytes(Bytes);
    if (Whole) {
      REQUIRE(test::viewsAreWellFormed(*Whole, Round));
      REQUIRE((test::exportIsWellFormed(*Whole, Round) && test::equalsItself(*Whole)));
      Partial += analysis::isPartial(*Whole) ? 1 : 0;
    } else {
      REQUIRE(says(takeProblem(Whole.takeError()).What, "cannot read 'app.tally': "));
    }
  }
  CHECK(Partial > 100);
}

TEST_CASE("Overlapping names cannot take more memory than the file has") {
  ProfileBuilder Made(1 << 20);
  layout::Text *Huge = Made.text(std::string(500'000, 'x'));
  layout::Node *Root = Made.thread("");
  for (uint64_t Index = 1; Index <= 500; ++Index) {
    layout::Function *Fn = Made.function("");
    Huge[Index].Size = 400'000 + Index;
    Fn->Symbol = &Huge[Index];
    Made.call(Root, 0, Fn, 1, 1);
  }
  model::Profile Whole = Made.read();
  CHECK(analysis::isPartial(Whole));
  CHECK(rowsOf(Whole, "[unknown]").at(0).Calls == 499);
}

TEST_CASE("A path may be as deep as the file is large") {
  constexpr uint32_t Depth = 100'000;
  ProfileBuilder Made(Depth * 256);
  layout::Function *Fn = Made.function("a", {SiteKind::Bound});
  layout::Node *Last = Made.call(Made.thread(""), 0, Fn, 1, 1);
  for (uint32_t Level = 1; Level < Depth; ++Level)
    Last = Made.call(Last, 1, Fn, 1, 1);
  model::Profile Whole = Made.read();
  CHECK(rowsOf(Whole, "a").at(0).TotalNs == Depth);
  model::Names Names(Whole.Code);
  analysis::Selector Select({}, Names);
  CHECK(Select.tree(analysis::threadsOf(Whole)).Rows.at(Depth - 1).Depth == Depth - 1);
}
