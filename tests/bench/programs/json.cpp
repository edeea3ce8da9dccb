// nlohmann/json: builds, writes, parses, compares and converts a document.

#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

using Json = nlohmann::json;

static Json makeDocument() {
  Json People = Json::array();
  for (int I = 0; I < 1200; ++I)
    People.push_back({{"id", I},
                      {"name", "person number " + std::to_string(I * 7919)},
                      {"height", 1.5 + ((I % 50) / 97.0)},
                      {"tags", {"red", "green", I % 2 == 0, nullptr}},
                      {"address", {{"street", "Long Road"}, {"number", I % 300}}}});
  return People;
}

int main(int Count, char **Arguments) {
  int Rounds = Count > 1 ? std::atoi(Arguments[1]) : 100;
  Json Document = makeDocument();
  size_t Sum = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    Json Parsed = Json::parse(Document.dump(Round % 3));
    Sum += Parsed == Document ? Parsed.size() : 0;
    Sum += Json::from_cbor(Json::to_cbor(Parsed)).size();
  }
  std::printf("%zu\n", Sum);
}
