// The runtime's variables. Its warnings come here in place of standard error.

#include "rt/store/settings.h"
#include "rt/store/messages.h"
#include "tests/unit/catch.h"

#include <string>
#include <unistd.h>
#include <utility>
#include <vector>

using namespace tally;
using rt::TheSettings;

namespace {

std::string Warnings;

/// Returns the warnings.
std::string readFrom(std::vector<const char *> Variables) {
  Variables.push_back(nullptr);
  char **Real = std::exchange(environ, const_cast<char **>(Variables.data()));
  TheSettings = {};
  rt::readSettings();
  environ = Real;
  return std::exchange(Warnings, "");
}

} // namespace

void rt::rememberStandardError() {}

void rt::warn(Pieces Problem, Pieces Remedy) {
  for (Pieces Line : {Problem, Remedy}) {
    for (std::string_view Piece : Line)
      Warnings += Piece;
    Warnings += '\n';
  }
}

TEST_CASE("An empty variable means its default") {
  CHECK(readFrom({"TALLY_OUTPUT=", "TALLY_TIMING= ", "TALLY_OF_A_SCRIPT=1"}).empty());
  CHECK((TheSettings.Output == "tally.out"));
  CHECK(TheSettings.Mode == layout::Timing::Adaptive);
  CHECK(TheSettings.MemoryLimit == 64 << 20);
}

TEST_CASE("Case, stray spaces and a carriage return change no setting") {
  CHECK(readFrom({"TALLY_TIMING= Exact\r", "TALLY_HEAP=YES", "TALLY_PRINT=calls, MPI,",
                  "TALLY_METRICS=CPU faults,cpu", "TALLY_OUTPUT=my folder\r"})
            .empty());
  CHECK(TheSettings.Mode == layout::Timing::Exact);
  CHECK(TheSettings.AccountsForHeap);
  CHECK(TheSettings.Print == (rt::CallsTable | rt::MpiTable));
  CHECK(TheSettings.MetricCount == 2);
  CHECK((TheSettings.Output == "my folder"));
}

TEST_CASE("Sizes have units, fractions and bounds") {
  CHECK(readFrom({"TALLY_MEMORY_LIMIT=1.5 GiB", "TALLY_EVENTS=3k"}).empty());
  CHECK(TheSettings.MemoryLimit == uint64_t{3} << 29);
  CHECK(TheSettings.EventCells == 4096);
  for (const char *Bad :
       {"TALLY_MEMORY_LIMIT=64", "TALLY_MEMORY_LIMIT=65G", "TALLY_MEMORY_LIMIT=-1M",
        "TALLY_MEMORY_LIMIT=99999999999999999999999M"}) {
    CHECK_THAT(readFrom({Bad}), Catch::Contains("using 64M"));
    CHECK(TheSettings.MemoryLimit == 64 << 20);
  }
}

TEST_CASE("A near miss is named") {
  CHECK(readFrom({"TALLY_TIMNG=off"}) ==
        "there is no variable TALLY_TIMNG; ignoring it\ndid you mean TALLY_TIMING?\n");
  CHECK(TheSettings.Mode == layout::Timing::Adaptive);
  CHECK_THAT(readFrom({"TALLY_METRICS=cycle"}), Catch::Contains("did you mean cycles?"));
}
