// The flight recorder's format: which events a ring gives back, and what a printf format asks for.

#include "rt/format/event_format.h"
#include "rt/format/ring_walk.h"
#include "tests/unit/catch.h"

#include <vector>

using namespace tally;
using events::ArgumentType;

namespace {

using Numbers = std::vector<uint64_t>;

/// An image with one ring of two segments.
struct RingImage {
  static constexpr uint64_t Size = 2 * layout::MinRingCells;

  RingImage() {
    Header.Base = reinterpret_cast<uintptr_t>(this);
    Ring.Cells = Size;
    Ring.Segments[0] = Cells;
    Ring.Segments[1] = Cells + layout::MinRingCells;
  }

  /// Its number is in each word of its payload.
  void log(uint8_t Words = 1) {
    events::Event New = {{0, Ring.Count, Ring.Count, nullptr, 1, 0, layout::EventKind::Log, Words},
                         {}};
    std::fill_n(New.Payload, Words, Ring.Count++);
    New.Head.Check = checkOf(Ring.Position, New.Head, New.Payload);
    for (uint32_t I = 0; I < layout::cellsFor(Words); ++I)
      Cells[Ring.Position++ % Size] = reinterpret_cast<layout::EventCell *>(&New)[I];
  }

  Numbers read(uint64_t Most = UINT64_MAX) const {
    Image Records(this, sizeof(*this));
    Numbers Found;
    events::RingWalk(Records).read(Ring, Most, [&](const events::Event &One) {
      CHECK(One.Payload[One.Head.Words - 1] == One.Head.Number);
      Found.push_back(One.Head.Number);
    });
    return Found;
  }

  layout::Header Header = {};
  layout::EventRing Ring = {};
  layout::EventCell Cells[Size] = {};
};

std::vector<ArgumentType> typesOf(std::string_view Format) {
  events::Signature Takes(Format);
  std::vector<ArgumentType> Types(Takes.Count);
  for (int I = 0; I < Takes.Count; ++I)
    Types[I] = Takes.Parameters[I].Type;
  return Types;
}

} // namespace

TEST_CASE("A ring gives its last lap, newest first") {
  RingImage Made;
  CHECK(Made.read().empty());
  for (int Count = 0; Count < 100; ++Count)
    Made.log();
  CHECK(Made.read(3) == Numbers{99, 98, 97});
  CHECK(Made.read().size() == RingImage::Size);
  CHECK(Made.read().back() == 100 - RingImage::Size);
}

TEST_CASE("A long event runs over the ring's end, and one that is partly overwritten is dropped") {
  RingImage Made;
  // Each takes 13 of the 32 cells, so the third takes the place of the first one's start.
  for (int Count = 0; Count < 3; ++Count)
    Made.log(layout::MaxPayloadWords);
  CHECK(Made.read() == Numbers{2, 1});
}

TEST_CASE("A torn event and one from an earlier lap are both left out") {
  RingImage Made;
  for (uint64_t Count = 0; Count < RingImage::Size; ++Count)
    Made.log();
  // A thread has taken a cell and was killed, so event 0 is still in it.
  ++Made.Ring.Position;
  Made.Cells[30].Words[layout::HeadWords] ^= 1;
  CHECK(Made.read(3) == Numbers{31, 29, 28});
  CHECK(Made.read().back() == 1);
}

TEST_CASE("A format's arguments are found in the order in which they are passed") {
  using Types = std::vector<ArgumentType>;
  constexpr ArgumentType Word = ArgumentType::Word;
  CHECK(typesOf("100%% of %m").empty());
  CHECK(events::Signature("%m").TakesErrno);
  CHECK(typesOf("%zu %-8s %Lf %.3g %ls") == Types{Word, ArgumentType::String,
                                                  ArgumentType::LongDouble, ArgumentType::Double,
                                                  ArgumentType::WideString});
  CHECK(typesOf("%*.*s") == Types{Word, Word, ArgumentType::String});
  CHECK(events::Signature("%*.*s").Parameters[2].PrecisionArgument == 1);
  CHECK(typesOf("%2$s %1$d") == Types{Word, ArgumentType::String});
  // Nothing can be fetched past an argument whose type is unknown.
  CHECK(typesOf("%1$d %3$s") == Types{Word});
  CHECK(typesOf("%d %y %s") == Types{Word});
}

TEST_CASE("The scanner splits a format into text and conversions") {
  events::FormatScanner Scanner("a%+09999.2hhxb%");
  std::string_view Text;
  events::Conversion Found;
  REQUIRE(Scanner.next(Text, Found));
  CHECK((Text == "a" && Found.Flags == "+0" && Found.Letter == 'x'));
  CHECK(Found.Width.Given == events::MaxWidth);
  CHECK(Found.Precision.Given == 2);
  CHECK(Found.Bits == 8);
  CHECK_FALSE(Scanner.next(Text, Found));
  CHECK((Text == "b%"));
}
