// The runtime's trie: it finds what was added, and of equal records keeps one, from any thread.

#include "rt/store/trie.h"
#include "tests/unit/catch.h"

#include <random>
#include <set>
#include <thread>
#include <vector>

using namespace tally::rt;

namespace {

struct Entry {
  Entry *Siblings[2] = {};
  uint64_t Key = 0;
};

auto has(uint64_t Key) {
  return [Key](const Entry &Old) { return Old.Key == Key; };
}

std::multiset<uint64_t> keysIn(Entry *Root) {
  std::multiset<uint64_t> Keys;
  forEachInTrie(Root, [&](const Entry &Found) { Keys.insert(Found.Key); });
  return Keys;
}

} // namespace

TEST_CASE("A trie tells records apart even if their hashes are equal") {
  std::vector<Entry> Entries(200);
  Entry *Root = nullptr;
  for (uint64_t Key = 0; Key < Entries.size(); ++Key) {
    Entries[Key].Key = Key;
    CHECK(addToTrie(Root, Key % 2, has(Key), &Entries[Key]) == &Entries[Key]);
  }
  for (uint64_t Key = 0; Key < Entries.size(); ++Key)
    CHECK(findInTrie(Root, Key % 2, has(Key)) == &Entries[Key]);
  CHECK(findInTrie(Root, 0, has(Entries.size())) == nullptr);
}

TEST_CASE("A trie makes a record only if it has none, and survives a failure to") {
  Entry Only;
  Entry *Root = nullptr;
  CHECK(findOrAdd(Root, 7, has(0), []() -> Entry * { return nullptr; }) == nullptr);
  int Made = 0;
  for (int Round = 0; Round < 2; ++Round)
    CHECK(findOrAdd(Root, 7, has(0), [&] { return ++Made, &Only; }) == &Only);
  CHECK(Made == 1);
}

TEST_CASE("Threads that add the same keys at once all get the same records") {
  constexpr size_t Count = 20'000;
  std::mt19937_64 Random(1);
  std::vector<Entry> Own[2] = {std::vector<Entry>(Count), {}};
  for (Entry &One : Own[0])
    One.Key = Random();
  Own[1] = Own[0];
  Entry *Root = nullptr;
  std::vector<Entry *> Got[2];
  auto AddAll = [&](size_t Me) {
    for (Entry &One : Own[Me])
      Got[Me].push_back(addToTrie(Root, One.Key, has(One.Key), &One));
  };
  std::thread Other(AddAll, 1);
  AddAll(0);
  Other.join();
  CHECK((Got[0] == Got[1]));
  CHECK(keysIn(Root).size() == Count);
}
