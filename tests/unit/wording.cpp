// Holds the text report to the cases of wording_cases.txt, which the page is held to as well.

#include "rt/format/wording.h"
#include "driver/support/text.h"
#include "tests/unit/catch.h"

#include <fstream>
#include <sstream>

using namespace tally;

TEST_CASE("Numbers are written as the shared cases say", "[wording]") {
  std::ifstream Cases(TALLY_WORDING_CASES);
  size_t Count = 0;
  for (std::string Line; std::getline(Cases, Line);) {
    if (Line.empty() || Line.front() == '#')
      continue;
    std::string Function, Kind, Expected;
    double Number = 0;
    std::istringstream Words(Line);
    std::getline(Words >> Function >> Number >> Kind >> std::ws, Expected);
    bool IsEstimated = Kind == "estimate";
    INFO(Line);
    if (Function == "duration")
      CHECK(duration(Number, IsEstimated) == Expected);
    else if (Function == "percentage")
      CHECK(percentage(Number, wording::shareHasDecimal(Number, IsEstimated)) == Expected);
    else
      CHECK((Function == "grouped" ? grouped : bytesText)(static_cast<uint64_t>(Number)) ==
            Expected);
    ++Count;
  }
  CHECK(Count != 0);
}
