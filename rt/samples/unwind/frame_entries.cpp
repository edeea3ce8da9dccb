// See frame_entries.h.

#include "rt/samples/unwind/frame_entries.h"

#include "rt/samples/unwind/dwarf_reader.h"

namespace tally::rt {
namespace {

/// Both count from the start of .eh_frame_hdr.
struct IndexRow {
  int32_t Function;
  int32_t Fde;
};

/// The FDE of the last function that starts at or before Address, or 0.
uintptr_t searchIndex(MemoryReader &Memory, AddressRange Index, uintptr_t Address) {
  DwarfReader Header(Memory, Index.Begin, Index.End);
  uint8_t Version = Header.byte();
  uint8_t SectionEncoding = Header.byte();
  uint8_t CountEncoding = Header.byte();
  uint8_t RowEncoding = Header.byte();
  Header.pointer(SectionEncoding);
  uint64_t Count = Header.pointer(CountEncoding);
  uintptr_t Rows = Header.place();
  // No linker writes the rows in any other encoding.
  if (!Header.isGood() || Version != 1 ||
      RowEncoding != (encoding::FromTable | encoding::Signed4) ||
      Count > (Index.End - Rows) / sizeof(IndexRow))
    return 0;

  uintptr_t Found = 0;
  while (Count != 0) {
    if (Count * sizeof(IndexRow) <= MemoryReader::TableWindowSize)
      Memory.fetch(Rows, Count * sizeof(IndexRow));
    uintptr_t Middle = Rows + (Count / 2 * sizeof(IndexRow));
    IndexRow Row;
    if (!Memory.read(Middle, Row))
      return 0;
    if (Index.Begin + Row.Function <= Address) {
      Found = Index.Begin + Row.Fde;
      Rows = Middle + sizeof(IndexRow);
      Count -= (Count / 2) + 1;
    } else {
      Count /= 2;
    }
  }
  return Found;
}

/// A reader of the CIE or FDE at Address, placed after its length.
DwarfReader openEntry(MemoryReader &Memory, const CodeObject &Object, uintptr_t Address) {
  constexpr uint32_t LongestEntry = 1 << 20;
  DwarfReader Entry(Memory, Address, Object.Range.End);
  if (!Object.Range.contains(Address))
    Entry.fail();
  auto Length = Entry.fixed<uint32_t>();
  if (Length > LongestEntry)
    Entry.fail();
  Entry.limitTo(Length);
  return Entry;
}

/// Letters is the CIE's augmentation string, whose letters each announce a piece of extra data.
void readExtraData(DwarfReader Letters, DwarfReader Data, FrameEntry &Into) {
  for (;;) {
    switch (Letters.byte()) {
    case 'R':
      Into.PointerEncoding = Data.byte();
      break;
    case 'P':
      Data.pointer(Data.byte() & encoding::FormatBits);
      break;
    case 'L':
      Data.byte();
      break;
    case 'S':
      Into.IsSignalFrame = true;
      break;
    case 'B': // the key that signs return addresses
    case 'G': // the frame has memory tags
      break;
    default:
      return;
    }
  }
}

bool readCie(DwarfReader Cie, FrameEntry &Into) {
  bool IsCie = Cie.fixed<uint32_t>() == 0;
  uint8_t Version = Cie.byte();
  uint8_t FirstLetter = Cie.byte();
  DwarfReader Letters = Cie;
  for (uint8_t Letter = FirstLetter; Letter != 0;)
    Letter = Cie.byte();
  Into.CodeFactor = Cie.uleb();
  Into.DataFactor = Cie.sleb();
  Into.ReturnColumn = Version == 1 ? Cie.byte() : Cie.uleb();
  Into.PointerEncoding = encoding::Absolute;
  Into.HasExtraData = FirstLetter == 'z';
  Into.IsSignalFrame = false;
  if (Into.HasExtraData) {
    uint64_t Size = Cie.uleb();
    readExtraData(Letters, Cie, Into);
    Cie.skip(Size);
  }
  Into.CommonInstructions = {Cie.place(), Cie.end()};
  return Cie.isGood() && IsCie && (Version == 1 || Version == 3) &&
         (FirstLetter == 0 || Into.HasExtraData);
}

} // namespace

bool findFrameEntry(MemoryReader &Memory, const CodeObject &Object, uintptr_t Address,
                    FrameEntry &Into) {
  Into.Fde = searchIndex(Memory, Object.FrameIndex, Address);
  DwarfReader Fde = openEntry(Memory, Object, Into.Fde);
  uintptr_t Cie = Fde.place();
  Cie -= Fde.fixed<uint32_t>();
  if (!Fde.isGood() || !readCie(openEntry(Memory, Object, Cie), Into))
    return false;
  Into.Function.Begin = Fde.pointer(Into.PointerEncoding);
  Into.Function.End =
      Into.Function.Begin + Fde.pointer(Into.PointerEncoding & encoding::FormatBits);
  if (Into.HasExtraData)
    Fde.skip(Fde.uleb());
  Into.Instructions = {Fde.place(), Fde.end()};
  return Fde.isGood() && Into.Function.contains(Address) &&
         Into.Function.Begin > Object.Range.Begin && Into.Function.End <= Object.Range.End;
}

} // namespace tally::rt
