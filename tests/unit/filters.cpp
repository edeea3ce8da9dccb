// Which functions and files the rules of a filter leave out, and how a bad filter file is refused.

#include "pass/shared/filter/filter_file.h"
#include "tests/unit/catch.h"

using namespace tally::filter;
using llvm::StringRef;

namespace {

bool matches(StringRef Pattern, StringRef Symbol, Result Returns = Result::Unknown) {
  return FunctionPattern::forEither(Pattern).matches(FunctionName(Symbol, Returns));
}

Filter parsed(StringRef Text) { return llvm::cantFail(parseFilterFile(Text, "dir/app.filter")); }

/// The origin of the rule that leaves the function out, or nothing.
std::string verdict(Filter Rules, StringRef Symbol) {
  return Rules.excludes(FunctionName(Symbol)).str();
}

void checkRefused(StringRef Text, StringRef Start) {
  std::string Message = llvm::toString(parseFilterFile(Text, "f").takeError());
  CHECK(Message.substr(0, Start.size()) == Start.str());
}

} // namespace

TEST_CASE("A pattern is compared with a function's name, and with types only if it has them",
          "[filter]") {
  constexpr StringRef OfInt = "_ZN2ns1fEi";      // ns::f(int)
  constexpr StringRef OfDouble = "_ZN2ns1fEd";   // ns::f(double)
  constexpr StringRef OfString = "_Z1gSs";       // g(std::string)
  constexpr StringRef Template = "_Z3maxIiEvT_"; // void max<int>(int)
  CHECK(matches("ns::f", OfInt));
  CHECK(matches("ns::*", OfDouble));
  CHECK_FALSE(matches("f", OfInt));
  CHECK_FALSE(matches("std::*", OfString));
  CHECK(matches("ns::f (signed int)", OfInt));
  CHECK_FALSE(matches("ns::f(int)", OfDouble));
  CHECK_FALSE(matches("ns::f(int, int)", OfInt));
  CHECK(matches("max", Template));
  CHECK(matches("max<int>", Template));
  CHECK_FALSE(matches("max<long>", Template));
  CHECK(matches("_ZN2ns*", OfInt));
  CHECK(matches("solve", "solve.omp_outlined"));
  CHECK(matches("void step*", "step1", Result::Void));
  CHECK_FALSE(matches("void step*", "step1", Result::Integer));
}

TEST_CASE("A file pattern matches a whole path, a base name or the end of a path", "[filter]") {
  const FileName File{"/src/lib/util.c", "./lib/util.c"};
  CHECK(FilePattern("lib/*.c", FilePattern::WholePath).matches(File));
  CHECK_FALSE(FilePattern("util.c", FilePattern::WholePath).matches(File));
  CHECK(FilePattern("u*.c", FilePattern::BaseName).matches(File));
  CHECK_FALSE(FilePattern("lib*", FilePattern::BaseName).matches(File));
  CHECK(FilePattern("src/", FilePattern::EndOfPath).matches(File));
  CHECK_FALSE(FilePattern("rc/", FilePattern::EndOfPath).matches(File));
}

TEST_CASE("In TAU's files an exclusion wins, and an include list leaves all else out", "[filter]") {
  Filter Rules = parsed("BEGIN_EXCLUDE_LIST\nsolve_small\nEND_EXCLUDE_LIST\n"
                        "BEGIN_INCLUDE_LIST\nsolve#\nEND_INCLUDE_LIST\n"
                        "BEGIN_FILE_EXCLUDE_LIST\n*.h\nEND_FILE_EXCLUDE_LIST\n");
  CHECK(verdict(Rules, "solve_large").empty());
  CHECK(verdict(Rules, "solve_small") == "app.filter:2");
  CHECK(verdict(Rules, "main") == "no match in the include list of app.filter");
  CHECK(Rules.excludes(FileName{"/a/b.h", "b.h"}).str() == "app.filter:8");
  CHECK(Rules.excludes(FileName{"/a/b.c", "b.c"}).empty());
}

TEST_CASE("In Score-P's files the last rule that matches wins", "[filter]") {
  Filter Rules = parsed("SCOREP_REGION_NAMES_BEGIN\n"
                        "  EXCLUDE solve_first\n"
                        "  EXCLUDE io_* # a comment\n"
                        "  INCLUDE io_open solve*\n"
                        "  EXCLUDE MANGLED _Z1fi\n"
                        "SCOREP_REGION_NAMES_END\n");
  CHECK(verdict(Rules, "io_read") == "app.filter:3");
  CHECK(verdict(Rules, "_Z1fi") == "app.filter:5");
  for (StringRef Kept : {"io_open", "solve_first", "_Z1fd", "comment", "main"})
    CHECK(verdict(Rules, Kept).empty());
}

TEST_CASE("A filter file means the same however it was saved", "[filter]") {
  std::string Wide = "\xff\xfe";
  for (char Next : StringRef("BEGIN_EXCLUDE_LIST\nf\nEND_EXCLUDE_LIST\n"))
    Wide += {Next, '\0'};
  for (const std::string &Text : std::vector<std::string>{
           "BEGIN_EXCLUDE_LIST\r\nf\r\nEND_EXCLUDE_LIST",
           "BEGIN_EXCLUDE_LIST\rf\rEND_EXCLUDE_LIST\r",
           "\ufeff begin_exclude_list \n\t\"f\" \n\nEnd_Exclude_List\n", Wide}) {
    CHECK(verdict(parsed(Text), "f") == "app.filter:2");
    CHECK(verdict(parsed(Text), "g").empty());
  }
}

TEST_CASE("A mistake in a filter file is named with its line", "[filter]") {
  checkRefused("\nBEGIN_EXCLUDE_LIST\nf\n", "f:2: BEGIN_EXCLUDE_LIST is never closed");
  checkRefused("END_EXCLUDE_LIST", "f:1: END_EXCLUDE_LIST closes nothing");
  checkRefused("BEGIN_EXCLUDE_LST", "f:1: 'BEGIN_EXCLUDE_LST' is not a keyword");
  checkRefused("solve", "f:1: 'solve' is outside any block");
  checkRefused("BEGIN_EXCLUDE_LIST\nf\u00a0g", "f:2: the line holds a no-break space");
  checkRefused("BEGIN_EXCLUDE_LIST\n\"f", "f:2: the quote is never closed");
  checkRefused("SCOREP_REGION_NAMES_BEGIN\nf", "f:2: 'f' is in no rule");
  checkRefused("BEGIN_EXCLUDE_LIST\n" + std::string(MaxPatternBytes + 1, 'x'),
               "f:2: the entry is over the limit");
  std::string Many = "SCOREP_REGION_NAMES_BEGIN EXCLUDE";
  for (size_t Count = 0; Count <= MaxSlowRules; ++Count)
    Many += " f*";
  checkRefused(Many, "f:1: more than 10000 entries");
}
