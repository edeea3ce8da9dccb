// The libFuzzer target for the reader and the views. CMakeLists.txt says how to run it.

#include "tests/fuzz/every_export.h"
#include "tests/fuzz/every_view.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const char *Bytes, size_t Size) {
  llvm::Expected<tally::model::Profile> Whole = tally::test::readBytes({Bytes, Size});
  if (!Whole)
    llvm::consumeError(Whole.takeError());
  else if (!tally::test::viewsAreWellFormed(*Whole, Size) ||
           !tally::test::exportIsWellFormed(*Whole, Size) || !tally::test::equalsItself(*Whole))
    std::abort();
  return 0;
}
