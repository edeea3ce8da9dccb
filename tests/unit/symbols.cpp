// Saved symbols, source text and the vdso. lit/symbols has the tests that need a compiler.

#include "driver/symbols/saved_symbols.h"
#include "driver/symbols/source_text.h"
#include "driver/symbols/symbolize.h"
#include "tests/unit/catch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MD5.h"

#include <dlfcn.h>
#include <fstream>
#include <link.h>
#include <random>

using namespace tally::symbols;

namespace {

BinarySymbols example() {
  BinarySymbols Symbols;
  Symbols.Binary = {"/a/\xff[[[[[[[[[\".so", "ab12", 1, UINT64_MAX};
  Symbols.Level = Detail::Lines;
  Symbols.State = BinaryState::Changed;
  Symbols.LacksSplitInfo = true;
  Symbols.Names = {"", "outer", "inner"};
  Symbols.Files.push_back({"/a/b.c", "00ff"});
  Symbols.Places[UINT64_MAX] = {1, 16, 1, 3, {{2, 1, 7}, {1, 0, 4}}};
  return Symbols;
}

std::string refusalOf(const std::string &Text) {
  llvm::Expected<BinarySymbols> Loaded = loadSymbols(Text);
  return Loaded ? "" : tally::takeProblem(Loaded.takeError()).What;
}

SourceText readBack(const std::string &Contents, const std::vector<uint32_t> &Lines,
                    uint64_t BuiltNs = UINT64_MAX, const std::string &Md5 = "") {
  llvm::SmallString<128> Path;
  REQUIRE(!llvm::sys::fs::createTemporaryFile("source", "c", Path));
  const llvm::FileRemover Remover(Path);
  std::ofstream(Path.c_str()) << Contents;
  return readSourceLines({Path.c_str(), Md5}, BuiltNs, Lines);
}

} // namespace

TEST_CASE("saved symbols come back whole", "[symbols]") {
  const std::string Text = saveSymbols(example());
  const BinarySymbols Loaded = llvm::cantFail(loadSymbols(Text));
  CHECK(saveSymbols(Loaded) == Text);
  CHECK(Loaded.Binary.Path == example().Binary.Path);
  CHECK(Loaded.Binary.ModifiedNs == UINT64_MAX);
  CHECK(Loaded.State == BinaryState::Changed);
  CHECK(Loaded.LacksSplitInfo);
  REQUIRE(Loaded.find(UINT64_MAX));
  const SourceFrame &Frame = Loaded.find(UINT64_MAX)->Frames.at(0);
  CHECK(Loaded.Names.at(Frame.Function) == "inner");
  CHECK(Loaded.Files.at(Frame.File).Md5 == "00ff");
  CHECK(Frame.Line == 7);
}

TEST_CASE("damaged symbols are refused", "[symbols]") {
  BinarySymbols Symbols = example();
  Symbols.Places[1].Symbol = 3;
  CHECK(llvm::StringRef(refusalOf(saveSymbols(Symbols))).contains("'places'"));
  CHECK(llvm::StringRef(refusalOf("{}")).contains("'path'"));
  CHECK(llvm::StringRef(refusalOf(std::string(1 << 20, '['))).contains("too deeply"));

  std::mt19937 Random(1);
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Text = saveSymbols(example());
    Text[Random() % Text.size()] = "0129-,[]\"x"[Random() % 10];
    llvm::Expected<BinarySymbols> Loaded = loadSymbols(Text);
    if (!Loaded) {
      llvm::consumeError(Loaded.takeError());
      continue;
    }
    for (const auto &[Address, Place] : Loaded->Places)
      for (const SourceFrame &Frame : Place.Frames)
        REQUIRE((Frame.Function < Loaded->Names.size() && Frame.File < Loaded->Files.size()));
  }
}

TEST_CASE("source lines are read as a compiler counts them", "[symbols]") {
  const std::map<uint32_t, std::string> Expected = {
      {1, "one"}, {2, ""}, {3, "\xc3\xa9       x"}, {4, "four"}, {5, "five"}};
  CHECK(readBack("\xef\xbb\xbfone \r\n\r\n\xc3\xa9\tx\nfour\rfive", {5, 0, 1, 2, 3, 4, 1}).Lines ==
        Expected);
  CHECK(readBack(std::string(5000, 'x'), {1}).Lines[1] ==
        std::string(LongestSourceLine, 'x') + "...");
}

TEST_CASE("source that may not be what was compiled is not shown", "[symbols]") {
  const std::string Md5 = llvm::toHex(llvm::MD5::hash(llvm::arrayRefFromStringRef("a\n")), true);
  CHECK(readBack("a\n", {1}, 1, Md5).Lines[1] == "a");
  CHECK(readBack("b\n", {1}, UINT64_MAX, Md5).State == SourceState::Changed);
  CHECK(readBack("a\n", {1}, 1).State == SourceState::Newer);
  CHECK(readBack("a\n", {1, 2}).State == SourceState::TooShort);
  CHECK(readBack("a\n", {1, 2}).Lines.empty());
  CHECK(readSourceLines({"/no/such/file", ""}, UINT64_MAX, {1}).State == SourceState::Missing);
  CHECK(readSourceLines({"/dev/zero", ""}, UINT64_MAX, {1}).State == SourceState::Unreadable);
}

TEST_CASE("the vdso is read only if it is the one that ran", "[symbols]") {
  void *Vdso = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
  void *Function = Vdso ? dlsym(Vdso, "__vdso_getcpu") : nullptr;
  Dl_info Where;
  if (!Function || dladdr(Function, &Where) == 0)
    return;
  const llvm::StringRef Page(static_cast<const char *>(Where.dli_fbase), 4096);
  const llvm::StringRef Note("\3\0\0\0GNU\0", 8);
  const std::string Id = llvm::toHex(Page.split(Note).second.take_front(20), true);
  const uint64_t Address = static_cast<const char *>(Function) - Page.data();

  const BinarySymbols Same = Symbolizer({"[vdso]", Id}, Detail::Names).describe(Address);
  REQUIRE(Same.find(Address));
  CHECK(llvm::StringRef(Same.Names[Same.find(Address)->Symbol]).contains("getcpu"));
  CHECK(Symbolizer({"[vdso]", "00"}, Detail::Names).describe(Address).State ==
        BinaryState::Changed);
}
