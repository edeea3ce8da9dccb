// Every way of writing a function's name finds that function, and leaves others alone.

#include "pass/shared/filter/filter_file.h"
#include "pass/shared/names/name_parts.h"
#include "tests/unit/catch.h"

#include <random>

using namespace tally;
using namespace tally::filter;
using llvm::StringRef;

namespace {

constexpr NameContext Fortran = {true, 1};
constexpr NameContext Line12 = {false, 12};

/// Through a filter, whose index of names must agree with the patterns.
bool matches(StringRef Pattern, StringRef Symbol, NameContext Context = {}) {
  Filter Rules;
  Rules.add(FunctionPattern::forEither(Pattern), {false, "rule"});
  return !Rules.excludes(FunctionName(Symbol, Result::Unknown, Context)).empty();
}

/// A function in up to three scopes, any of which may be local to another function.
std::string randomSymbol(std::mt19937 &Random, int Depth = 0) {
  auto Any = [&](std::initializer_list<const char *> Choices) {
    return std::string(Choices.begin()[Random() % Choices.size()]);
  };
  bool IsLocal = Depth < 2 && Random() % 3 == 0;
  std::string Symbol = IsLocal ? "Z" + randomSymbol(Random, Depth + 1) + "EN" : "N";
  Symbol += Any({"", "K", "KR"});
  for (unsigned Scopes = Random() % 3; Scopes != 0; --Scopes)
    Symbol += Any({"3geo", "12_GLOBAL__N_1", "7__cxx11", "3BoxIPcE", "1AILi3EPFviEE", "1TB3tag"});
  std::string Member = Any({"1f", "cl", "ml", "mL", "ix", "lt", "ls", "rs", "pt", "cm", "na"});
  if (IsLocal && Random() % 2 == 0)
    Symbol += Any({"3$_0", "UliE_", "UlPcE1_"}) + Any({"cl", "8__invoke"});
  else
    Symbol += "1S" + Member;
  bool IsTemplate = Random() % 3 == 0;
  Symbol += IsTemplate ? Any({"IiE", "IPcE", "IA3_iE"}) + "E" + Any({"v", "Pc", "Da", "T_"}) : "E";
  return Symbol + Any({"v", "i", "PKcm", "PFviE", "RA3_d", "iz", IsTemplate ? "T_" : "d"});
}

} // namespace

TEST_CASE("Any name that Tally prints works as a pattern", "[filter]") {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int Round = 0; Round < 1500; ++Round) {
    std::string Symbol = (Round % 10 == 0 ? "_ZThn8_" : "_Z") + randomSymbol(Random) +
                         (Round % 7 == 0 ? ".resume" : "");
    std::string Full = shownName(Symbol, Line12);
    REQUIRE(Full != Symbol);
    for (const std::string &Name : {Symbol, Full, shortenName(Full)}) {
      INFO(Symbol + " as " + Name);
      CHECK(matches(Name, Symbol, Line12));
      CHECK_FALSE(matches(Name, "main"));
      CHECK_FALSE(matches(Name, "_ZN3geo1S1gEi"));
    }
  }
  for (StringRef Symbol : {"grow_", "grow_..omp_par", "_QQmain..omp_par", "_QMaSbFcPd", "_QFPf"})
    CHECK(matches(shownName(Symbol, Fortran), Symbol, Fortran));
}

TEST_CASE("A name may be cut or marked as in a report's table", "[filter]") {
  CHECK(matches("add {int,long}", "_Z3addil"));
  CHECK_FALSE(matches("add {int,long}", "_Z3addid"));
  CHECK(matches("...S::get", "_ZN3geo1S3getEv"));
  CHECK_FALSE(matches("...S::get", "_ZN3geo1T3getEv"));
  CHECK_FALSE(matches("add(int, ...)", "_Z3addill"));
  CHECK(matches("add {void}", "_Z3addv"));
  CHECK(matches("add {a.c#2}", "add"));
  CHECK(matches("V::get {non-const}", "_ZN1V3getEv"));
  CHECK_FALSE(matches("V::get {non-const}", "_ZNK1V3getEv"));
  CHECK(matches("V::operator* {double}", "_ZN1VmlEd"));
  CHECK_FALSE(matches("V::operator* {double}", "_ZN1VplEd"));
  CHECK(matches("main::{lambda:12} {int}", "_ZZ4mainENK3$_0clIiEEDaT_", Line12));
  constexpr NameContext HoldsLine7 = {false, 3, "7,7"};
  CHECK(matches("run<> {main::{lambda:7}} {int}", "_Z3runIZ4mainE3$_0EvT_i", HoldsLine7));
  CHECK_FALSE(matches("run<> {main::{lambda:8}}", "_Z3runIZ4mainE3$_0EvT_i", HoldsLine7));
}

TEST_CASE("Fortran's names are taken as any compiler or tool spells them", "[filter]") {
  for (StringRef Name : {"GROW", "grow", "grow_", "Grow_", "GR*"}) {
    CHECK(matches(Name, "grow_", Fortran));
    CHECK_FALSE(matches(Name, "_QMshapesParea", Fortran));
  }
  for (StringRef Name : {"a_mp_b_mp_mp_c_", "A_MP_B_MP_MP_C_", "a_mp_b_mp_*", "__a_mp_b_mod_mp_c",
                         "a_mp_b_mp_c_", "A_MP_B :: MP_C"})
    CHECK(matches(Name, "_QMa_mp_bPmp_c", Fortran));
  CHECK(matches("AREA", "_QMshapesParea", Fortran));
  CHECK_FALSE(matches("area_", "_QMshapesParea", Fortran));
  CHECK_FALSE(matches("shapes_mod_*", "_QMshapesParea", Fortran));
  for (StringRef Name : {"SHAPES::AREA", "shapes.area_", "__shapes_MOD_area", "shapes_mp_area_",
                         "area$shapes_", "__shapes_MOD_*", "shapes_mp_*", "*_MOD_a*", "_QMsh*"}) {
    CHECK(matches(Name, "_QMshapesParea", Fortran));
    CHECK_FALSE(matches(Name, "_QMmeshPsolve", Fortran));
    CHECK_FALSE(matches(Name, "area_", Fortran));
  }
  CHECK(matches("__grid_mod_MOD_init", "_QMgrid_modPinit", Fortran));
  CHECK(matches("MAIN__", "_QQmain", Fortran));
  CHECK_FALSE(matches("*mod*", "_QMshapesParea", Fortran));
  CHECK(FunctionPattern::forSymbol("__shapes_MOD_area").matches(FunctionName("_QMshapesParea")));
  // Other languages keep their letter case and their underscores.
  CHECK_FALSE(matches("GROW", "grow"));
  CHECK_FALSE(matches("grow", "grow_"));
  CHECK_FALSE(matches("SHAPES::AREA", "_ZN6shapes4areaEv"));
}

TEST_CASE("What short names hide still narrows a pattern", "[filter]") {
  constexpr StringRef Hidden = "_ZN12_GLOBAL__N_11fEv";
  for (StringRef Name : {"(anonymous namespace)::*", "*(anonymous namespace)*", "{anonymous}::f",
                         "(anonymous?namespace)::f", "*anonymous*"}) {
    CHECK(matches(Name, Hidden));
    CHECK_FALSE(matches(Name, "main"));
    CHECK_FALSE(matches(Name, "_Z1fv"));
  }
  CHECK(matches("f", Hidden));
  CHECK_FALSE(matches("*ny*", Hidden));
  CHECK(matches("*__cxx11::*", "_ZNSt7__cxx111fEv"));
  CHECK_FALSE(matches("*__cxx11::*", "main"));
  CHECK_FALSE(matches("*[abi:cxx11]", "main"));
  CHECK_FALSE(matches("A::operator*(int)", "_ZN1AplEi"));
  if (StringRef InModule = "_ZN3geoW6shapes4areaEd"; shownName(InModule, {}) != InModule) {
    CHECK(matches("geo::area", InModule));
    CHECK(matches("geo::area(double)", InModule));
    CHECK(matches("*@shapes", InModule));
    CHECK_FALSE(matches("*@mesh", InModule));
  }
}

TEST_CASE("A lambda is named by its function and line", "[filter]") {
  constexpr StringRef Generic = "_ZZ4mainENK3$_0clIdEEDaT_";
  CHECK(shownName(Generic, Line12) == "auto main::{lambda:12}::operator()<double>(double) const");
  const std::pair<StringRef, const char *> Cases[] = {
      {Generic, "main::{lambda:12}"},
      {"_ZZZ4mainENK3$_0clEiENKUlRKT_E_clIfEEDaS2_", "main::{lambda}::{lambda:12}"},
      {"_ZZ4mainEN3$_18__invokeIiEEDaT_", "main::{lambda:12}::__invoke<>"},
      {"_ZZ4mainEN3$_0D2Ev", "main::{lambda:12}::~{lambda}"},
      {"_ZZZ4mainENK3$_0clEvEN2In1fEv", "main::{lambda}::In::f"},
      {"_Z4moveIZ1fvEUlvE_EOT_RS1_", "move<>"},
      {"_ZN3$_01fEv", "$_0::f"}};
  for (auto [Symbol, Short] : Cases)
    CHECK(shortenName(shownName(Symbol, Line12)) == Short);
  for (StringRef Name : {"main::{lambda:12}", "main::{lambda}", "main::*", "*lambda*",
                         "main::$_0::operator()", "main::{lambda(auto:1)#1}::operator()"})
    CHECK(matches(Name, Generic, Line12));
  for (StringRef Name : {"main::{lambda:13}", "main", "*am*"})
    CHECK_FALSE(matches(Name, Generic, Line12));
}
