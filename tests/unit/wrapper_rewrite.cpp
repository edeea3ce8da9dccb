// What the wrappers add to a command line, and what they leave alone.

#include "driver/wrapper/rewrite.h"
#include "tests/unit/catch.h"

#include <algorithm>
#include <iterator>
#include <random>
#include <sstream>

using namespace tally::wrapper;

namespace {

const std::string Plugin = "-fpass-plugin=/t/lib/libtally-pass.so";
const std::string LinkerPlugin = "--load-pass-plugin=/t/lib/libtally-pass.so";
const std::string Shared = "/t/lib/libtally.so";
const std::string Archive = "/t/lib/libtally.a";
const std::string ForcedLld = "--ld-path=/llvm/ld.lld";
const std::string AtLink = "tally-at-link";

const Toolchain C = {Language::C, "19", "/llvm/clang", "/llvm/ld.lld", "/t/lib", "/t/include"};
const Toolchain Cxx = {Language::Cxx, "19", "/llvm/clang++", C.Lld, C.LibDir, C.IncludeDir};
const Toolchain NoLld = {Language::C, "19", C.Clang, "", C.LibDir, C.IncludeDir};

Arguments words(const std::string &Line) {
  std::istringstream Stream(Line);
  return {std::istream_iterator<std::string>(Stream), {}};
}

bool adds(const std::string &Line, const std::string &Word, const Toolchain &Tools = C) {
  const Arguments Args = rewrite(words(Line), Tools).Args;
  return std::find(Args.begin(), Args.end(), Word) != Args.end();
}

bool warns(const std::string &Line) { return rewrite(words(Line), C).Warning.has_value(); }

Diagnostic errorOf(const std::string &Line) {
  return rewrite(words(Line), C).Error.value_or(Diagnostic{});
}

Arguments withoutAdditions(const Arguments &Args) {
  Arguments Kept;
  bool Added = false;
  for (const std::string &Word : Args) {
    if (Word == "--start-no-unused-arguments" || Word == "--end-no-unused-arguments")
      Added = !Added;
    else if (!Added)
      Kept.push_back(Word);
  }
  return Kept;
}

} // namespace

TEST_CASE("a command with nothing to compile or link is unchanged", "[wrapper]") {
  for (const char *Line :
       {"", "--version", "-v", "-print-search-dirs", "-dumpmachine", "-c a.s", "-c a.o", "a.c -o",
        "-cc1 a.c", "-cc1as a.s", "--driver-mode=cl a.c", "-o a.c", "-x assembler -c a.c"}) {
    CAPTURE(Line);
    CHECK(rewrite(words(Line), C).Args == words(Line));
  }
}

TEST_CASE("a command that stops before the link gets no runtime", "[wrapper]") {
  for (const char *Line :
       {"-c a.c", "--compile a.cpp", "-S a.c", "-E a.c", "-M a.c", "-MM a.c", "-fsyntax-only a.c",
        "-E -", "-x c -c -", "-c a.ll", "a.h", "-x c++-header a.cpp", "-c -- a.c", "-r a.c",
        "-nostdlib -lc -Wl,-r a.c"}) {
    CAPTURE(Line);
    CHECK(adds(Line, Plugin));
    CHECK(adds(Line, "/t/include"));
    CHECK_FALSE(adds(Line, Shared));
  }
}

TEST_CASE("line tables are added unless a -g option speaks of them", "[wrapper]") {
  for (const char *Line :
       {"-c a.c", "a.cpp", "--gcc-toolchain=/g a.c", "a.c -o -g", "-Wl,-g a.c"}) {
    CAPTURE(Line);
    CHECK(adds(Line, "-tally-line-tables"));
  }
  for (const char *Option : {"-g", "-g0", "-g3", "-ggdb0", "-gline-tables-only", "-gmlt", "--debug",
                             "-gdwarf-4", "-gsplit-dwarf", "-gz", "-gline-directives-only"}) {
    CAPTURE(Option);
    CHECK_FALSE(adds(std::string(Option) + " -c a.c", "-tally-line-tables"));
  }
}

TEST_CASE("a link gets the runtime", "[wrapper]") {
  for (const char *Line : {"a.c", "a.o", "a.s", "-MD a.c", "-shared a.o", "-lmain", "a.c -o -c",
                           "-Xlinker -E a.o", "-x c-header a.h -x none b.c", "-- a.o", "noext",
                           "-shared -nostdlib a.o -lc", "-m32 -m64 a.o"}) {
    CAPTURE(Line);
    CHECK(adds(Line, Shared));
    CHECK(adds(Line, "--no-as-needed"));
  }
  CHECK_FALSE(adds("a.o", Plugin));
}

TEST_CASE("a static link gets the archive, and the demangler if there is one", "[wrapper]") {
  for (const char *Line : {"-static a.o", "--static a.o", "-static-pie a.o"}) {
    CAPTURE(Line);
    CHECK(adds(Line, Archive));
    CHECK_FALSE(adds(Line, Shared));
    CHECK_FALSE(adds(Line, "__cxa_demangle"));
    CHECK(adds(Line, "__cxa_demangle", Cxx));
  }
  CHECK(adds("--driver-mode=g++ -static a.o", "__cxa_demangle"));
  CHECK_FALSE(adds("-static -nostdlib++ a.o", "__cxa_demangle", Cxx));
  CHECK_FALSE(adds("-static -nodefaultlibs a.o -lc", "__cxa_demangle", Cxx));
}

TEST_CASE("another architecture gets probes, and needs a runtime of its own", "[wrapper]") {
#ifdef __aarch64__
  const std::string Target = "x86_64-linux-gnu";
#else
  const std::string Target = "aarch64-linux-gnu";
#endif
  CHECK(adds("--target=" + Target + " -c a.c", Plugin));
  const Rewritten Link = rewrite(words("--target=" + Target + " a.o"), C);
  CHECK(Link.Error.value_or(Diagnostic()).Message ==
        "this Tally has no runtime for " + Target + " in '/t/lib/" + Target + "'");
}

TEST_CASE("code that cannot have the runtime gets no probes", "[wrapper]") {
  for (const char *Line : {"-m32 a.c", "-mx32 a.c", "--target=aarch64_be-linux-gnu a.c",
                           "-target x86_64-w64-mingw32 a.c", "-nostdlib a.c", "-nolibc a.c",
                           "-nodefaultlibs -static a.c", "-ffreestanding -c a.c"}) {
    CAPTURE(Line);
    CHECK(adds(Line, "/t/include"));
    for (const std::string &Word : {Plugin, Shared, Archive})
      CHECK_FALSE(adds(Line, Word));
  }
  CHECK(adds("-ffreestanding -fhosted -c a.c", Plugin));
  CHECK(adds("-nostdlib a.o", "--as-needed"));
}

TEST_CASE("the user's entry hooks and remark format win", "[wrapper]") {
  CHECK(adds("-c a.c", "tally-marked"));
  for (const std::string Flag :
       {"-pg", "-finstrument-functions", "-finstrument-function-entry-bare",
        "-finstrument-functions-after-inlining"})
    CHECK_FALSE(adds(Flag + " -c a.c", "tally-marked"));
  CHECK(adds("-c a.c", "-opt-record-format"));
  CHECK_FALSE(adds("-fsave-optimization-record=bitstream -c a.c", "-opt-record-format"));
}

TEST_CASE("probes wait for the link only if lld will make it", "[wrapper]") {
  for (const std::string Flags : {"-flto", "-flto=thin", "-flto=auto", "-flto -fuse-ld=lld-19"})
    CHECK(adds(Flags + " -c a.c", AtLink));
  for (const std::string Flags : {"", "-flto -fno-lto", "-flto -fuse-ld=gold", "-fuse-ld=lld",
                                  "-flto -fuse-ld=lld-14", "-flto -ffat-lto-objects"})
    CHECK_FALSE(adds(Flags + " -c a.c", AtLink));
  CHECK_FALSE(adds("-flto -c a.c", AtLink, NoLld));
}

TEST_CASE("an LTO link loads the plugin in lld", "[wrapper]") {
  CHECK(adds("-fuse-ld=lld a.o", LinkerPlugin));
  CHECK(adds("-flto -r a.o", LinkerPlugin));
  CHECK(adds("-flto a.o", ForcedLld));
  CHECK_FALSE(warns("-flto a.o"));
  CHECK_FALSE(adds("a.o", LinkerPlugin));
  CHECK_FALSE(adds("-flto a.o", LinkerPlugin, NoLld));

  CHECK(adds("-flto -fuse-ld=bfd a.o", ForcedLld));
  CHECK(warns("-flto -fuse-ld=bfd a.o"));
  CHECK(warns("-flto -fuse-ld=lld --ld-path=ld.mold a.o"));
  // With sources alone, nothing can be waiting for the plugin.
  CHECK_FALSE(adds("-flto -fuse-ld=bfd a.c", ForcedLld));
  CHECK_FALSE(warns("-fuse-ld=bfd a.o"));
}

TEST_CASE("the wrapper's own options are taken out", "[wrapper]") {
  const Rewritten Result = rewrite(words("--tally-show -v --tally-help"), C);
  CHECK(Result.Options.Show);
  CHECK(Result.Options.Help);
  CHECK(Result.Args == words("-v"));
  CHECK(adds("a.c -o --tally-show", "--tally-show"));
  CHECK(adds("-- --tally-show", "--tally-show"));

  CHECK(errorOf("--tally-shwo --tally-show").Message == "unknown option '--tally-shwo'");
  CHECK(errorOf("--tally-HELP").Note == "did you mean '--tally-help'?");
  CHECK(errorOf("--tally-show=yes").Note == "did you mean '--tally-show'?");
  CHECK(errorOf("--tally-everything").Note == "--tally-help lists the options");
}

TEST_CASE("any arguments pass through in order, with no option added after --", "[wrapper]") {
  Arguments Pool = words("a.c b.o c.s d.h - -- -c -E -o -x c none -flto -fuse-ld=gold -static "
                         "-shared -r -nostdlib -lc -Xlinker -Wl, -I --unknown -m32 --target=");
  Pool.emplace_back("");
  std::mt19937 Random(1);
  for (int Round = 0; Round < 2000; ++Round) {
    Arguments Args(Random() % 8);
    for (std::string &Word : Args)
      Word = Pool[Random() % Pool.size()];
    CAPTURE(Args);
    REQUIRE(withoutAdditions(rewrite(Args, C).Args) == Args);
  }
  const Arguments Args = rewrite(words("-O2 -- a.c"), C).Args;
  CHECK(Arguments(Args.end() - 2, Args.end()) == words("-- a.c"));
}
