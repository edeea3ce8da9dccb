// See values.h.

#include "rt/api/values.h"

#include "rt/calls/regions/names.h"
#include "rt/calls/threads.h"
#include "rt/store/arena.h"
#include "rt/store/sections.h"
#include "rt/store/trie.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;

auto hasHash(uint64_t Hash) {
  return [Hash](const ValueSums &Old) { return Old.Hash == Hash; };
}

[[gnu::noinline]] ValueSums *addSums(Thread &Me, Node &Path, std::string_view Name) {
  auto *Set = findSection<ValueSet>(Path.Sections);
  if (!Set) {
    Set = allocate<ValueSet>(Me, Part::Nodes);
    if (!Set)
      return nullptr;
    addSection(Path.Sections, *Set);
  }
  Name = affordableName(Name);
  uint64_t Hash = hashOfName(Name);
  return findOrAdd(Set->ByName, Hash, hasHash(Hash), [&] {
    const Text *Kept = internText(Me, Name);
    ValueSums *New = Kept ? allocate<ValueSums>(Me, Part::Nodes) : nullptr;
    if (New) {
      New->Hash = Hash;
      New->Name = Kept;
      pushOnList(Set->Newest, *New);
    }
    return New;
  });
}

ValueSums *findSums(const Node &Path, uint64_t Hash) {
  auto *Set = findSection<ValueSet>(Path.Sections);
  return Set ? findInTrie(Set->ByName, Hash, hasHash(Hash)) : nullptr;
}

void addSample(ValueSums &Sums, double Sample) {
  if (!__builtin_isfinite(Sample)) {
    ++Sums.NotFinite;
    return;
  }
  if (Sums.Count == 0)
    Sums.First = Sums.Least = Sums.Most = Sample;
  if (Sums.Count == load(Sums.RestartAt)) {
    store(Sums.RecentStart, Sums.Count);
    Sums.RecentLeast = Sums.RecentMost = Sample;
  }
  double Distance = Sample - Sums.First;
  Sums.Least = std::min(Sums.Least, Sample);
  Sums.Most = std::max(Sums.Most, Sample);
  Sums.RecentLeast = std::min(Sums.RecentLeast, Sample);
  Sums.RecentMost = std::max(Sums.RecentMost, Sample);
  Sums.Sum += Distance;
  Sums.SumOfSquares += Distance * Distance;
  store(Sums.Count, Sums.Count + 1);
}

void addSampleQuietly(ValueSums &Sums, double Sample) {
  computeQuietly(Sample, [&](double Same) { addSample(Sums, Same); });
}

} // namespace

void recordValue(Thread &Me, Node &Path, std::string_view Name, uint64_t Sample) {
  callLibc([&] {
    ValueSums *Sums = findSums(Path, hashOfName(Name));
    Sums = Sums ? Sums : addSums(Me, Path, Name);
    if (Sums)
      addSample(*Sums, static_cast<double>(Sample));
  });
}

extern "C" [[gnu::visibility("default")]] void tally_value_(const char *Name, double Sample,
                                                            tally_place_ *Place) {
  Thread *Me = currentThread();
  if (!Me)
    return;
  Node &Path = Position->Callee ? *nodeOf(Position->Callee) : *Me->Root;
  ValueSums *Sums = findSums(Path, hashOfName(Name, Place));
  Sums = Sums ? Sums : addSums(*Me, Path, boundedName(Name));
  if (Sums)
    addSampleQuietly(*Sums, Sample);
}

} // namespace tally::rt
