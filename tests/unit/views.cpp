// The views of a profile whose every figure is known, and the names and numbers in them.

#include "driver/commands/options.h"
#include "driver/support/text.h"
#include "pass/shared/names/demangle.h"
#include "pass/shared/names/name_parts.h"
#include "tests/unit/catch.h"
#include "tests/unit/profile_builder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace tally;
using llvm::StringRef;
using test::ProfileBuilder;

namespace {

/// The report with options such as "--tree --top=3", or else the error and its advice.
std::string show(const ProfileBuilder &Made, StringRef Arguments, size_t Width = 120) {
  commands::GivenOptions Given;
  for (StringRef Word : llvm::split(Arguments, ' '))
    for (const commands::Option &Known : commands::reportOptions())
      if (Word.split('=').first == Known.Name)
        Given.emplace_back(&Known, Word.split('=').second.str());
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  llvm::Expected<render::ReportOptions> Options = commands::applyOptions(Given);
  model::Profile Whole;
  if (Options) {
    Options->Width = Width;
    Whole.IsNet = Options->IsNet;
  }
  Made.readInto(Whole);
  Problem Failure =
      takeProblem(Options ? reports::writeReport(Whole, *Options, Out) : Options.takeError());
  return Failure.What.empty() ? Text : Failure.What + "; " + Failure.Advice;
}

/// Any number of spaces counts as one.
void checkShows(const ProfileBuilder &Made, StringRef Arguments, StringRef Expected) {
  std::string Text = show(Made, Arguments);
  INFO(Arguments.str() << "\n" << Text << "\nshould hold\n" << Expected.str());
  auto BothBlank = [](char A, char B) { return A == ' ' && B == ' '; };
  Text.erase(std::unique(Text.begin(), Text.end(), BothBlank), Text.end());
  CHECK(StringRef(Text).contains(Expected));
}

ProfileBuilder profileOf(std::string_view Symbol) {
  ProfileBuilder Made;
  Made.call(Made.thread(""), 0, Made.function(Symbol), 1, 1000);
  return Made;
}

} // namespace

TEST_CASE("The flat table sorts, filters and says what it leaves out") {
  ProfileBuilder Made = test::sampleProfile();
  checkShows(Made, "--top=2",
             "37.5% 750 us 37.5% 750 us 4,000 188 ns Circle::area app.cpp:10\n"
             "25.0% 500 us 50.0% 1.00 ms 1 1.00 ms work app.cpp:10\n"
             "... and 5 more functions (--top all)\n\n"
             "Calls: 3 direct, 5,000 virtual, 0 indirect, 5 native, 0 special\n");
  checkShows(Made, "--sort=TOTAL --top=1", " draw app.cpp:10\n... and 6");
  checkShows(Made, "--filter=AREA --exclude=circle --full-names",
             "where\n 5.0% 100 us 5.0% 100 us 1,000 100 ns Square::area() const app.cpp:10\n\n");
  checkShows(Made, "--threads", "thread 1 \"worker\" (tid 43): 1.00 ms, 1,002 calls\n");
}

TEST_CASE("The tree keeps the heaviest paths with their parents") {
  ProfileBuilder Made = test::sampleProfile();
  checkShows(Made, "--tree --exclude=work --top=4",
             " 50.0% 1.00 ms 100 us 1 main\n"
             " 30.0% 600 us 200 us 2 |-draw\n"
             " 15.0% 300 us 300 us 3,000 | `-Circle::area\n"
             " 15.0% 300 us 300 us 5 `-read [native]\n"
             "... and 2 more paths");
  checkShows(Made, "--tree --filter=Square",
             "1 main\n 30.0% 600 us 200 us 2 `-draw\n 5.0% 100 us 100 us 1,000 `-Square::area\n");
}

TEST_CASE("A function's callers and callees share its total") {
  ProfileBuilder Made = test::sampleProfile();
  checkShows(Made, "--function=draw",
             " 54.5% 600 us 200 us 2 direct main app.cpp:10\n"
             " 45.5% 500 us 50.0 us 1 direct work app.cpp:10\n");
  checkShows(Made, "--function=_Z4drawi", " 68.2% 750 us 750 us 4,000 virtual Circle::area");
  checkShows(Made, "--function=drwa", "named 'drwa'; did you mean 'draw'?");
}

TEST_CASE("A virtual site shows its targets' shares, or that it has only one") {
  ProfileBuilder Made = test::sampleProfile();
  checkShows(Made, "--only=virtual",
             "draw 2 targets: app.cpp:11\n4,000 80.0% Circle::area\n1,000 20.0% Square::area\n");
  checkShows(Made, "--only=virtual --threads", "draw only Circle::area");
  checkShows(Made, "--kinds --format=csv", "\r\nmain,main,app.cpp,10,false,,false,2,0,0,5,0\r\n");
}

TEST_CASE("An estimate is marked, with its likely error") {
  ProfileBuilder Made;
  layout::Node *Hot = Made.call(Made.thread(""), 0, Made.function("hot"), 1, 123'456'789);
  Hot->Timer = layout::TimerState::Hot;
  Hot->Sightings = 4;
  checkShows(Made, "", "100% ~120 ms 50% ");
  checkShows(Made, "--top=1",
             "\n+/- is the likely error of a self time, from its number of samples.\n");
  Hot->Sightings = 0;
  checkShows(Made, "", "100% ~120 ms n/a ");
  checkShows(Made, "", "n/a: it had no sample");
  Hot->Sightings = 100;
  checkShows(Made, "", "100% ~120 ms 10% ");
  checkShows(Made, "--format=json", "\"shortest_ns\": null");
}

TEST_CASE("The report says how a process ended, and what was given up") {
  ProfileBuilder Made = test::sampleProfile();
  Made.header().Ended = layout::Ending::Unknown;
  checkShows(Made, "", "\n thread 0 \"app\" (tid 42) was last seen in main > read\n");
  checkShows(Made, "",
             "calls\nProcess 42 ended without a word; the figures go up to that moment.\n");
  Made.header().Flags = layout::PathsWereCut | layout::CallsWereLost;
  checkShows(Made, "", "TALLY_MEMORY_LIMIT to keep every path");
  checkShows(Made, "", "Partial profile of ./app -v\n");
  checkShows(Made, "--format=json", "\"partial\": true");
  Made.header().NewestThread->Members = 3;
  checkShows(Made, "--threads", "shared by 3 threads");
  Made.header().Mode = layout::Timing::Off;
  checkShows(Made, "--top=1", "calls function where\n4,000 Circle::area app.cpp:10\n... and 5 ");
}

TEST_CASE("Equal endings and equal stacks are told once, after the table") {
  ProfileBuilder Made = test::sampleProfile();
  model::Profile Whole = Made.read();
  Made.header().Ended = layout::Ending::Unknown;
  for (layout::Role Last : {layout::Role::ExitsAtOnce, layout::Role::Aborts}) {
    const_cast<layout::Function *>(Made.header().NewestThread->Previous->LastSeen->Fn)->Does = Last;
    for (int Copy = 0; Copy < 20; ++Copy)
      Made.readInto(Whole);
  }
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  llvm::cantFail(reports::writeReport(Whole, {}, Out));
  auto [Before, After] = StringRef(Text).split("self%");
  INFO(Text);
  CHECK(Before.contains("\nProcesses: 20 were ended by signal 6 (Aborted), 21 exited.\n"));
  CHECK(StringRef(Text).count("last seen") == 1);
  CHECK(After.contains("\n20 processes were ended by signal 6 (Aborted):\n"
                       "  20 threads were last seen in main > read\n"));
}

TEST_CASE("The footer explains what the table shows, and no more") {
  ProfileBuilder Made = test::sampleProfile();
  checkShows(Made, "", "\n[unprobed] is outside all probed functions");
  checkShows(Made, "", "\nPercentages are of the time of all threads added up, 2.00 ms,");
  CHECK_FALSE(StringRef(show(Made, "--top=1")).contains("unprobed"));
  CHECK_FALSE(StringRef(show(Made, "--threads")).contains("Percentages"));
}

TEST_CASE("The probes' time is stated, and --net takes it out") {
  ProfileBuilder Made;
  layout::Node *Main =
      Made.call(Made.thread(""), 0, Made.function("main", {layout::SiteKind::Bound}), 1, 50'000);
  Made.call(Main, 1, Made.function("leaf"), 1000, 50'000);
  constexpr uint32_t OneNs = 256;
  Made.header().Version = 1; // in which every call costs the same
  Made.header().CallCostQ8 = 12 * OneNs;
  checkShows(Made, "", "\nProbes took about 12% of the time, by estimate.\n");
  Made.header().CallCostQ8 = 40 * OneNs;
  checkShows(Made, "", "--tally-light");
  Made.header().Mode = layout::Timing::Exact;
  checkShows(Made, "", "about 40% of the time, by estimate. That inflates short functions: --net");
  checkShows(Made, "", "TALLY_TIMING=adaptive");
  checkShows(Made, "--net --filter=leaf", "\n 30% ~30 us ");
  checkShows(Made, "--format=json", "\"overhead_ns\": 40020,\n \"timing\"");
  checkShows(Made, "--format=json", "\"overhead_ns\": 40020,\n \"last_seen\"");
  checkShows(Made, "--format=json --filter=leaf", "\"overhead_ns\": 20000,");
}

TEST_CASE("The probes' time takes in the kind of each call, and new paths") {
  auto Check = [](layout::SiteKind Kind, uint8_t Flags, const char *Expected) {
    ProfileBuilder Made;
    layout::Function *Caller = Made.function("main", {Kind});
    layout::sitesOf(*Caller)->Flags |= Flags;
    layout::Node *Main = Made.call(Made.thread(""), 0, Caller, 1, 50'000);
    Made.call(Main, 1, Made.function("leaf"), 1000, 50'000);
    Made.header().CallCostQ8 = 40 * 256;
    checkShows(Made, "--format=json", Expected);
  };
  // Half a callback takes 70 ns, and the 200 bytes of the leaf's node 8,000.
  Check(layout::SiteKind::Bound, layout::SiteIsTail, "\"overhead_ns\": 48070,");
  Check(layout::SiteKind::Virtual, 0, "\"overhead_ns\": 48070,");
  Check(layout::SiteKind::Virtual, layout::SiteIsTail, "\"overhead_ns\": 68070,");
}

TEST_CASE("A recursive caller is said to be one") {
  ProfileBuilder Made;
  layout::Function *Walk = Made.function("walk", {layout::SiteKind::Bound});
  Made.call(Made.call(Made.thread(""), 0, Walk, 1, 1000), 1, Walk, 7, 2000);
  checkShows(Made, "--function=walk",
             " 100% 3.00 us 1.00 us 1 callback [unprobed]\n recursive 2.00 us 7 direct walk");
}

TEST_CASE("A long name loses its outer namespaces first") {
  StringRef Name = "nlohmann::json_abi::basic_json<>::json_value::destroy";
  CHECK(elideName(Name, 53) == Name.str());
  CHECK(elideName(Name, 40) == "...basic_json<>::json_value::destroy");
  CHECK(elideName(Name, 22) == "...json_value::destroy");
  CHECK(elideName(Name, 19) == "json_value::destroy");
  CHECK(elideName(Name, 12) == "...destroy");
}

TEST_CASE("Functions that would look the same are told apart") {
  ProfileBuilder Made;
  layout::Node *Root = Made.thread("");
  std::string Long(200, 'n');
  for (const std::string &Symbol : std::vector<std::string>{
           "_Z1fv", "_Z1fi", "_Z1fPi", "_Z1gIicEvv", "_Z1gIidEvv", "_Z1gIlcEvv", "_ZN1AD0Ev",
           "_ZN1A3getEv", "_ZNK1A3getEv", "_ZN1AD2Ev", "_ZN4left200" + Long + "1B1hEv",
           "_ZN5right200" + Long + "1B1hEv"})
    Made.call(Root, 0, Made.function(Symbol), 1, 1000);
  for (const char *File : {"a.c", "b.c"})
    Made.call(Root, 0, Made.function("local", {}, layout::FunctionIsLocal, File), 1, 1000);
  for (StringRef View : {"", "--tree"})
    for (StringRef Name :
         {" f {void}", " f {int}", " f {int*}", " g<> {int,char}", " g<> {int,double}",
          " g<> {long}", " A::get {const}", " A::get {non-const}", " A::~A {#1}", " A::~A {#2}",
          " ...B::h {left}", " ...B::h {right}", " local {a.c}", " local {b.c}"})
      checkShows(Made, View, Name);
}

TEST_CASE("An entry of a PLT is named after its function, and marked") {
  checkShows(profileOf("_ZN3geo4areaEi@plt"), "", " geo::area@plt");
  checkShows(profileOf("_QMshapesParea@plt"), "", " shapes::area@plt");
  checkShows(profileOf("puts@plt"), "", " puts@plt");
}

TEST_CASE("Text fits the width") {
  ProfileBuilder Made = test::sampleProfile();
  Made.call(Made.thread("long"), 0, Made.function(std::string(3000, 'a')), 1'000'000, 9'000'000);
  for (size_t Width : {60, 80, 200}) {
    for (StringRef View : {"", "--tree", "--kinds", "--sites", "--function=draw", "--threads"}) {
      std::string Text = show(Made, View, Width);
      INFO(Text);
      CHECK(llvm::all_of(llvm::split(Text, '\n'),
                         [&](StringRef Line) { return Line.size() <= Width; }));
    }
  }
}

TEST_CASE("Names stay text in every format") {
  ProfileBuilder Made = profileOf("=a\x1b[2J,\"\xff\xc2\x9b\xc3\xa9");
  checkShows(Made, "", "=a\\x1b[2J,\"\\xff\\xc2\\x9b\xc3\xa9");
  checkShows(Made, "--format=csv", "\r\n\"'=a\\x1b[2J,\"\"\\xff");
  CHECK_FALSE(llvm::errorToBool(llvm::json::parse(show(Made, "--format=json")).takeError()));
}

TEST_CASE("A bad value is named, with the nearest good one") {
  ProfileBuilder Made = profileOf("f");
  checkShows(Made, "--sort=totl", "unknown sort key 'totl'; did you mean 'total'?");
  checkShows(Made, "--format=jsno", "unknown format 'jsno'; did you mean 'json'?");
  checkShows(Made, "--format=yaml", "unknown format 'yaml'; The choices are text, json, csv");
  checkShows(profileOf("main"), "--function=malloc", "named 'malloc'; A function");
  checkShows(Made, "--top=-1", "--top cannot be '-1'");
  checkShows(Made, "--tree --sites", "more than one view");
}

TEST_CASE("Short names keep what identifies a function") {
  const std::pair<const char *, const char *> Cases[] = {
      {"void std::vector<int, std::allocator<int>>::insert<int const&>(int const&) &&",
       "std::vector<>::insert<>"},
      {"(anonymous namespace)::name[abi:cxx11](int) const", "name"},
      {"main::$_0::operator()(int) const", "main::$_0::operator()"},
      {"f(int) const::'lambda'(int)::operator()(int) const", "f::'lambda'::operator()"},
      {"std::ostream& operator<<<char>(std::ostream&, char)", "operator<<<>"},
      {"bool operator<<int>(A<int>, A<int>)", "operator<<>"},
      {"A<(1 > 2)>::operator->() const", "A<>::operator->"},
      {"void (*handlerFor<int>(int))(char)", "handlerFor<>"},
      {"operator new[](unsigned long)", "operator new[]"},
      {"decltype(fp.size()) count<B>(B)", "count<>"},
      {"non-virtual thunk to B::~B()", "non-virtual thunk to B::~B"}};
  for (auto [Name, Short] : Cases)
    CHECK(shortenName(Name) == Short);
}

TEST_CASE("The demangler refuses what would take it too long") {
  CHECK(demangle("f") == "f");
  CHECK(demangle("_Z1fIJicEEvDpT_") == "void f<int, char>(int, char)");
  CHECK(demangle("_ZN1AcvT_IiEEv") == "A::operator int<int>()");
  CHECK(demangle("_ZN1ApmEi") == "A::operator->*(int)");
  std::string Deep = "_Z1f" + std::string(MaxDemangledSymbolBytes - 5, 'P') + "i";
  CHECK(demangle(Deep).size() == Deep.size() + 1);
  Deep.insert(4, 1'000'000, 'P');
  CHECK(demangle(Deep).size() == Deep.size());
  // Each parameter is the one before it, twice.
  std::string Doubling = "_Z1f1AIiE";
  for (char Last : StringRef("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    Doubling += std::string("S_IS") + Last + "_S" + Last + "_E";
  CHECK(withoutSpaces(demangle(Doubling.substr(0, 19))) == "f(A<int>,A<A<int>,A<int>>)");
  CHECK(demangle(Doubling) == Doubling);
}

TEST_CASE("A huge name is written whole, but not without end") {
  std::string Huge(model::LongNameAllowance / 1024, 'a');
  model::Catalog Code;
  model::Names Names(Code);
  size_t Whole = 0;
  for (int Row = 0; Row < 2000; ++Row)
    Whole += Names.ration(Huge).size() == Huge.size() ? 1 : 0;
  CHECK(Whole == 1024);
  CHECK(Names.ration(Huge).str() == Huge.substr(0, model::LongNameBytes) + "...");
}

TEST_CASE("Tables of names follow the order of their enumerations") {
  using layout::Part;
  const std::pair<CallKind, StringRef> Kinds[] = {
      {CallKind::Direct, "direct"},     {CallKind::Virtual, "virtual"},
      {CallKind::Indirect, "indirect"}, {CallKind::Native, "native"},
      {CallKind::Special, "special"},   {CallKind::Callback, "callback"}};
  for (auto [Kind, Name] : Kinds)
    CHECK(CallKindNames[static_cast<size_t>(Kind)] == Name.str());
  const std::pair<Part, StringRef> Parts[] = {{Part::Nodes, "tree_nodes"},
                                              {Part::Slots, "site_slots"},
                                              {Part::Edges, "edges"},
                                              {Part::Functions, "functions"},
                                              {Part::Names, "names"},
                                              {Part::LookupTables, "lookup_tables"},
                                              {Part::Threads, "thread_records"},
                                              {Part::Header, "header"}};
  for (auto [Kind, Name] : Parts)
    CHECK(layout::PartNames[static_cast<size_t>(Kind)] == Name.str());
}

TEST_CASE("Numbers round without misleading") {
  CHECK(duration(999.6) == "1.00 us");
  CHECK(duration(1e6) == "1.00 ms");
  CHECK(duration(3.6e12) == "3600 s");
  CHECK(duration(0.44) == "0.4 ns");
  CHECK(duration(18.4e6, /*IsEstimated=*/true) == "~18 ms");
  CHECK(duration(996e6, /*IsEstimated=*/true) == "~1.0 s");
  CHECK(grouped(1'002'030) == "1,002,030");
  CHECK(percentage(0.99999) == "99.9%");
  CHECK(percentage(0.00001) == "<0.1%");
  CHECK(grouped(UINT64_MAX) == "18,446,744,073,709,551,615");
}
