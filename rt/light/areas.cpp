// See areas.h.

#include "rt/light/areas.h"

#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/light/places.h"
#include "rt/store/arena.h"
#include "rt/store/sections.h"

#include <utility>

namespace tally::rt {
namespace {

using namespace layout;

/// A few threads, and short areas, are not worth any slow calls.
constexpr uint32_t ThreadsWithoutPieces = 4;
constexpr uint64_t ShortAreaBytes = 16 << 10;
/// This much of an area takes as long to set up as a call of the hook does.
constexpr uint64_t BytesPerSlowCall = 64;
/// Pieces are of no more use once the area is there, so they may take only one part in this many.
constexpr uint64_t PartsPerPiece = 8;

/// The counters follow it.
struct Piece {
  LightFrame Frame;
  Piece *Siblings[2];
  uint64_t PlaceWord; // as in the function's handle
};

/// The thread's section. It passes on with the thread's record, so short threads share the cost.
struct Counters {
  static constexpr SectionKind Is = LightCounters::Is;
  LightCounters Record;
  Piece *Pieces;
  uint64_t SpentBytes; // on pieces and slow calls
};
TALLY_THREAD_LOCAL Counters *Own;

Piece *makePiece(Thread &Me, const LightHandle &Handle) {
  Function *Fn = functionOf(Handle);
  LightOffsets Extent = Fn ? extentOf(*Fn) : LightOffsets();
  uint64_t Bytes = sizeof(Piece) + Extent.bytesBelow() + LightPlaceAlignment + Extent.bytesAbove();
  auto *New = static_cast<Piece *>(Fn ? allocateBytes(Me, Part::Slots, Bytes) : nullptr);
  if (!New)
    return nullptr;
  fetchAdd(BytesOutsideLimit, Bytes);
  addLocally(Own->SpentBytes, PartsPerPiece * Bytes);
  New->PlaceWord = load(Handle.Place);
  New->Frame.Fn = Fn;
  New->Frame.Place = reinterpret_cast<char *>(
      roundUp(reinterpret_cast<uintptr_t>(New + 1) + Extent.bytesBelow(), LightPlaceAlignment));
  pushOnList(Own->Record.NewestFrame, New->Frame);
  return New;
}

char *allocateArea(Thread &Me, uint64_t Bytes) {
  // The thread's arena would not align it as its word needs.
  auto *New = static_cast<char *>(reserve(Bytes));
  addLocally(bytesOf(Me, Part::Slots), New ? Bytes : 0);
  // The limit is for paths, which can be cut. Counts must be kept in any case.
  fetchAdd(BytesOutsideLimit, New ? Bytes : 0);
  return New;
}

} // namespace

LightCounters *openCounters(Thread &Me) {
  if (Own)
    return &Own->Record;
  SignalsBlocked Blocked;
  // The thread may have taken its record over from one that has ended.
  Own = findSection<Counters>(Me.Sections);
  if (auto *New = Own ? nullptr : allocate<Counters>(Me, Part::Threads)) {
    addSection(Me.Sections, New->Record);
    Own = New;
  }
  // A function with a node finds a known callback quickly only from a position in the tree.
  if (Position == &Nowhere)
    Position = &Me.Root->Self;
  return Own ? &Own->Record : nullptr;
}

const LightCounters *forgetCountersInChild() {
  return reinterpret_cast<const LightCounters *>(std::exchange(Own, nullptr));
}

uintptr_t findPiece(Thread &Me, const LightHandle &Handle) {
  uint64_t Word = load(Handle.Place);
  uint64_t AreaBytes = lightAreaBytes(lightSizeOf(Word));
  if (Me.Index < ThreadsWithoutPieces || AreaBytes <= ShortAreaBytes || !openCounters(Me) ||
      load(Own->SpentBytes) >= AreaBytes)
    return 0;
  addLocally(Own->SpentBytes, BytesPerSlowCall);
  const Piece *Found = findOrAdd(
      Own->Pieces, hashPair(Word, 0), [&](const Piece &Old) { return Old.PlaceWord == Word; },
      [&] { return makePiece(Me, Handle); });
  return Found ? reinterpret_cast<uintptr_t>(Found->Frame.Place) : 0;
}

uint64_t findArea(Thread &Me, uint32_t Wanted) {
  LightCounters *Record = openCounters(Me);
  for (uint32_t Size = LightSizeCount; Record && Size-- > 0;) {
    if (Size == Wanted && !load(Record->Areas[Size])) {
      replace(Record->Areas[Size], nullptr, allocateArea(Me, lightAreaBytes(Size)));
      noteSignsOfLife(Me);
    }
    if (const char *Area = load(Record->Areas[Size]))
      return lightThreadWord(Size, reinterpret_cast<uintptr_t>(Area));
  }
  return 0;
}

} // namespace tally::rt
