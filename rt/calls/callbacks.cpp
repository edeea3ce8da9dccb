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

constexpr uint64_t FirstSize = 32;
constexpr uint64_t EntriesPerEdge = 4;

uint64_t sizeOf(const Cache &Table) { return (Table.Mask / sizeof(Edge *)) + 1; }

void enter(Cache &Table, Edge &Callback) {
  auto **Entries = reinterpret_cast<Edge **>(&Table + 1);
  replace(Entries[(Callback.Hash & Table.Mask) / sizeof(Edge *)], nullptr, &Callback);
  ++Table.EdgeCount;
}

/// It is only for speed, so it must take no room that counts need.
void rebuildCache(Thread &Me, Edge &Root, uint64_t Size) {
  uint64_t Bytes = sizeof(Cache) + (Size * sizeof(Edge *));
  auto *Table =
      static_cast<Cache *>(hasRoomForNode(Bytes) ? reserve(Bytes, /*IsOptional=*/true) : nullptr);
  if (!Table)
    return;
  addLocally(bytesOf(Me, Part::LookupTables), Bytes);
  // Fresh room lies above all records, but it may be out of the hook's reach.
  uint64_t Distance = reinterpret_cast<uintptr_t>(Table) - reinterpret_cast<uintptr_t>(&Root);
  if (Distance > UINT32_MAX)
    return;
  Table->Mask = (Size - 1) * sizeof(Edge *);
  forEachInTrie(&Root, [&](Edge &Callback) { enter(*Table, Callback); });
  store(Root.ToCallbackCache, static_cast<uint32_t>(Distance));
}

void addToCache(Thread &Me, Edge &Root, Edge &New) {
  if (uint32_t Distance = load(Root.ToCallbackCache)) {
    auto &Table = *reinterpret_cast<Cache *>(reinterpret_cast<char *>(&Root) + Distance);
    enter(Table, New);
    if (Table.EdgeCount * EntriesPerEdge > sizeOf(Table))
      rebuildCache(Me, Root, 2 * sizeOf(Table));
  } else if (&New != &Root && &New != Root.Siblings[0] && &New != Root.Siblings[1]) {
    // Up to here, a walk of the trie took one step at most.
    rebuildCache(Me, Root, FirstSize);
  }
}

} // namespace

Edge *addCallback(Thread &Me, Node &Caller, Function &Fn) {
  Node *Holder = findEdgeHolder(Me, Caller);
  if (!Holder)
    return nullptr;
  Edge *New = nullptr;
  Edge *Found = findOrAdd(Holder->Callbacks, Fn.Hash, isCallbackTo(Fn.Hash), [&] {
    if (New = makeEdge(Me, *Holder, 0, Fn); New)
      New->Hash = Fn.Hash;
    return New;
  });
  // The root is null only in a lost profile.
  if (Edge *Root = load(Holder->Callbacks); Root && New)
    addToCache(Me, *Root, *Found);
  return Found;
}

} // namespace tally::rt
