// A hash table for live blocks that the shadow map does not hold.
//
// Searches are quickest where entries seldom collide, so tables are kept sparse until they take
// SparseBytes together. From then on one that grows stays more than half full of 12-byte entries.

#ifndef TALLY_RT_HEAP_BLOCK_TABLE_H
#define TALLY_RT_HEAP_BLOCK_TABLE_H

#include "rt/heap/table_memory.h"

namespace tally::rt {

/// Values of ValueBits bits by non-zero keys of KeyBits bits. Empty when zeroed.
class BlockTable {
public:
  static constexpr unsigned KeyBits = AddressBits - 2;
  static constexpr unsigned ValueBits = 96 - KeyBits;
  static constexpr uint64_t SparseBytes = uint64_t{1} << 20;
  static constexpr uint64_t Missing = UINT64_MAX;

  /// Makes sure of room for two more entries, and adds the memory that this takes to Bytes.
  bool makeRoom(uint64_t &Bytes) { return Count + 2 <= MostEntries || grow(Bytes); }

  /// Returns the value that it replaces.
  uint64_t put(uint64_t Key, uint64_t Value) {
    Entry &Place = Entries[find(Key)];
    uint64_t Old = Place.Low != 0 ? valueOf(Place) : Missing;
    Count += Place.Low == 0 ? 1 : 0;
    Place = {Key | Value << KeyBits, static_cast<uint32_t>(Value >> (64 - KeyBits))};
    return Old;
  }

  uint64_t take(uint64_t Key) {
    if (Count == 0)
      return Missing;
    uint64_t Hole = find(Key);
    if (Entries[Hole].Low == 0)
      return Missing;
    uint64_t Value = valueOf(Entries[Hole]);
    // An entry moves back into the hole, unless that lies before its home.
    for (uint64_t At = next(Hole); Entries[At].Low != 0; At = next(At)) {
      bool Moves = At - homeOf(keyOf(Entries[At])) >= At - Hole;
      Entries[Hole] = Entries[At];
      Hole = Moves ? At : Hole;
    }
    Entries[Hole].Low = 0;
    --Count;
    return Value;
  }

  /// The key must be there.
  uint64_t get(uint64_t Key) const { return valueOf(Entries[find(Key)]); }

  /// Visit takes each key and its value.
  template <typename Action> void forEach(Action Visit) const {
    for (const Entry *Next = Entries; Next != Entries + Capacity; ++Next)
      if (Next->Low != 0)
        Visit(keyOf(*Next), valueOf(*Next));
  }

private:
  struct [[gnu::packed]] Entry {
    uint64_t Low;
    uint32_t High;
  };

  static uint64_t keyOf(const Entry &Used) { return Used.Low & ((uint64_t{1} << KeyBits) - 1); }
  static uint64_t valueOf(const Entry &Used) {
    return Used.Low >> KeyBits | uint64_t{Used.High} << (64 - KeyBits);
  }
  /// Multiplying by the golden ratio spreads evenly spaced keys evenly.
  uint64_t homeOf(uint64_t Key) const {
    return (Key / 4 * 0x9e3779b97f4a7c15 >> 32) * Capacity >> 32;
  }
  uint64_t denseLimit() const { return Capacity * 77 / 100; }
  uint64_t next(uint64_t At) const { return At + 1 == Capacity ? 0 : At + 1; }

  uint64_t find(uint64_t Key) const {
    uint64_t At = homeOf(Key);
    while (Entries[At].Low != 0 && keyOf(Entries[At]) != Key)
      At = next(At);
    return At;
  }

  [[gnu::noinline]] bool grow(uint64_t &Bytes) {
    uint64_t Page = pageSize();
    bool StaysSparse = load(Bytes) < SparseBytes;
    if (!StaysSparse && Count + 2 <= denseLimit()) {
      MostEntries = denseLimit();
      return true;
    }
    uint64_t OldSize = roundUp(Capacity * sizeof(Entry), Page);
    uint64_t Size = (OldSize * 3 / 2 / Page * Page) + (OldSize <= Page ? Page : 0);
    auto *Room = static_cast<Entry *>(mapTable(Size));
    if (!Room) {
      MostEntries = denseLimit();
      return Count + 2 <= MostEntries;
    }
    Entry *Old = Entries;
    Entry *OldEnd = Old + Capacity;
    Entries = Room;
    Capacity = Size / sizeof(Entry);
    MostEntries = StaysSparse ? Capacity / 4 : denseLimit();
    for (const Entry *Moved = Old; Moved != OldEnd; ++Moved)
      if (Moved->Low != 0)
        Entries[find(keyOf(*Moved))] = *Moved;
    if (Old)
      unmapTable(Old, OldSize);
    fetchAdd(Bytes, Size - OldSize);
    return true;
  }

  Entry *Entries;
  uint64_t Capacity;
  uint64_t Count;
  uint64_t MostEntries;
};

} // namespace tally::rt

#endif
