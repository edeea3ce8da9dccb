// Two threads index text with the standard library: regular expressions, strings and maps.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <regex>
#include <string>
#include <thread>
#include <vector>

static std::string makeLog(unsigned Seed) {
  std::minstd_rand Random(Seed);
  const char *Verbs[] = {"GET", "PUT", "POST", "DELETE"};
  std::string Log;
  for (int Line = 0; Line < 3000; ++Line) {
    Log += "user" + std::to_string(Random() % 900) + " ";
    Log += Verbs[Random() % 4];
    Log += " /files/" + std::to_string(Random() % 5000) + ".html took ";
    Log += std::to_string(Random() % 300) + "ms\n";
  }
  return Log;
}

static size_t indexLog(const std::string &Log, const std::regex &Request) {
  std::map<std::string, std::vector<std::string>> Visits;
  for (std::sregex_iterator Match(Log.begin(), Log.end(), Request), End; Match != End; ++Match)
    if (std::stoi((*Match)[4]) > 20)
      Visits[(*Match)[1]].push_back((*Match)[2].str() + " the page " + (*Match)[3].str());
  size_t Distinct = 0;
  for (auto &[User, Pages] : Visits) {
    std::sort(Pages.begin(), Pages.end());
    Distinct += std::unique(Pages.begin(), Pages.end()) - Pages.begin();
  }
  return Distinct;
}

int main(int Count, char **Arguments) {
  int Rounds = Count > 1 ? std::atoi(Arguments[1]) : 100;
  size_t Sums[2] = {};
  auto Work = [&](unsigned Half) {
    const std::regex Request(R"((\w+) (GET|PUT|POST) (/[a-z/0-9.]+) took (\d+)ms)");
    size_t Sum = 0;
    for (int Round = 0; Round < Rounds; ++Round)
      Sum += indexLog(makeLog((2 * Round) + Half + 1), Request);
    Sums[Half] = Sum;
  };
  std::thread Other(Work, 1);
  Work(0);
  Other.join();
  std::printf("%zu %zu\n", Sums[0], Sums[1]);
}
