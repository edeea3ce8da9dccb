// The runtime's own words for errors and signals are those of libc.

#include "rt/format/libc_wording.h"
#include "tests/unit/catch.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <string>

using namespace tally::wording;

TEST_CASE("Errors and signals are worded as libc words them") {
  for (int Number = -1; Number <= EHWPOISON + 1; ++Number) {
    std::string Theirs = std::strerror(Number);
    CHECK(std::string(errorText(Number)) == (Theirs.find("Unknown") == 0 ? "" : Theirs));
  }
  for (int Number = 1; Number <= SIGSYS; ++Number)
    CHECK(std::string(signalText(Number)) == strsignal(Number));
  CHECK(std::string(signalName(SIGSEGV)) == "SEGV");
  CHECK(std::string(signalName(SIGSYS)) == "SYS");
  CHECK(signalName(SIGRTMIN).empty());
}
