// See callbacks.h.

#include "rt/calls/callbacks.h"

#include "rt/calls/hook_offsets.h"
#include "rt/calls/tree.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"

namespace tally::rt {
namespace {

using namespace layout;

/// Pointers to edges follow it, and a function's is at byte `hash & Mask`. The hook checks what it
/// finds there, and walks the trie for an edge whose entry another has taken.
struct Cache {
  uint64_t Mask;
  uint64_t EdgeCount;
};
static_assert(offsetof(Cache, Mask) == 0 && sizeof(Cache) == TALLY_CALLBACK_CACHE_ENTRIES);

constexpr uint64_t FewestToCache = 4;
constexpr uint64_t EntriesPerEdge = 4;

uint64_t sizeOf(const Cache &Table) { return (Table.Mask / sizeof(Edge *)) + 1; }

void enter(Cache &Table, Edge &Callback) {
  auto **Entries = reinterpret_cast<Edge **>(&Table + 1);
  replace(Entries[(Callback.Hash & Table.Mask) / sizeof(Edge *)], nullptr, &Callback);
  ++Table.EdgeCount;
}

void rebuildCache(Thread &Me, Edge &First) {
  uint64_t Edges = 0;
  forEachInTrie(&First, [&](const Edge &) { ++Edges; });
  if (Edges < FewestToCache)
    return;
  uint64_t Size = 1;
  while (Size <= Edges * EntriesPerEdge)
    Size *= 2;
  // The hook can only add the table's distance.
  auto *Table = static_cast<Cache *>(
      allocateBytesAbove(Me, Part::LookupTables, sizeof(Cache) + (Size * sizeof(Edge *)), &First));
  uint64_t Distance = reinterpret_cast<uintptr_t>(Table) - reinterpret_cast<uintptr_t>(&First);
  if (!Table || Distance > UINT32_MAX)
    return;
  Table->Mask = (Size - 1) * sizeof(Edge *);
  forEachInTrie(&First, [&](Edge &Callback) { enter(*Table, Callback); });
  store(First.ToCallbackCache, static_cast<uint32_t>(Distance));
}

void addToCache(Thread &Me, Edge &First, Edge &New) {
  uint32_t Distance = load(First.ToCallbackCache);
  auto *Table = reinterpret_cast<Cache *>(reinterpret_cast<char *>(&First) + Distance);
  if (Distance != 0 && Table->EdgeCount * EntriesPerEdge < sizeOf(*Table))
    enter(*Table, New);
  else if (hasRoomForEdge() && !mappingIsExhausted())
    rebuildCache(Me, First);
}

} // namespace

Edge *addCallback(Thread &Me, Node &Caller, Function &Fn) {
  Node *Holder = findEdgeHolder(Me, Caller);
  if (Edge *Old = Holder ? findCallback(*Holder, Fn.Hash) : nullptr)
    return Old;
  Edge *New = Holder ? makeEdge(Me, *Holder, 0, Fn) : nullptr;
  if (!New)
    return nullptr;
  New->Hash = Fn.Hash;
  New = addToTrie(
      Holder->Callbacks, Fn.Hash, [&](const Edge &Old) { return Old.Hash == Fn.Hash; }, New);
  if (Edge *First = load(Holder->Callbacks))
    addToCache(Me, *First, *New);
  return New;
}

} // namespace tally::rt
