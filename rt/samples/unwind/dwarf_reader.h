// Reads the numbers of which call frame information is made, from memory that cannot be trusted.

#ifndef TALLY_RT_SAMPLES_UNWIND_DWARF_READER_H
#define TALLY_RT_SAMPLES_UNWIND_DWARF_READER_H

#include "rt/samples/unwind/process_memory.h"

namespace tally::rt {

/// The DW_EH_PE encodings of a pointer: a format in the low four bits, and a base above them.
namespace encoding {
enum : uint8_t {
  Absolute = 0,
  Uleb = 1,
  Unsigned2 = 2,
  Unsigned4 = 3,
  Unsigned8 = 4,
  Sleb = 9,
  Signed2 = 10,
  Signed4 = 11,
  Signed8 = 12,
  FormatBits = 0x0f,
  FromItself = 0x10,
  FromTable = 0x30,
  BaseBits = 0x70,
};
} // namespace encoding

/// After its first failure it gives zeros, so that a caller need check only once.
class DwarfReader {
public:
  DwarfReader(MemoryReader &Memory, uintptr_t At, uintptr_t End)
      : Memory(Memory), At(At), End(End) {}

  bool isGood() const { return IsGood; }
  bool hasMore() const { return IsGood && At < End; }
  uintptr_t place() const { return At; }
  uintptr_t end() const { return End; }
  void fail() { IsGood = false; }
  void moveTo(uintptr_t Place) { At = Place; }
  void skip(uint64_t Size) { At += has(Size) ? Size : 0; }
  /// Ends the input after Size more bytes.
  void limitTo(uint64_t Size) { End = has(Size) ? At + Size : End; }

  template <typename Number> Number fixed() {
    Number Value = 0;
    IsGood = has(sizeof(Number)) && Memory.read(At, Value);
    At += sizeof(Number);
    return Value;
  }
  uint8_t byte() { return fixed<uint8_t>(); }
  uint64_t uleb() { return leb(false); }
  /// In two's complement, like every signed number here, so that arithmetic on it may wrap.
  uint64_t sleb() { return leb(true); }
  uint64_t pointer(uint8_t Encoding);

private:
  bool has(uint64_t Size) { return IsGood = IsGood && At <= End && Size <= End - At; }
  uint64_t leb(bool IsSigned);
  uint64_t number(uint8_t Format);

  MemoryReader &Memory;
  uintptr_t At;
  uintptr_t End;
  bool IsGood = true;
};

} // namespace tally::rt

#endif
