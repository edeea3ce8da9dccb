// See dwarf_reader.h.

#include "rt/samples/unwind/dwarf_reader.h"

namespace tally::rt {

uint64_t DwarfReader::leb(bool IsSigned) {
  uint64_t Value = 0;
  for (unsigned Shift = 0; Shift < 64;) {
    uint8_t Byte = byte();
    Value |= uint64_t{Byte & 0x7fU} << Shift;
    Shift += 7;
    if ((Byte & 0x80) == 0)
      return IsSigned && (Byte & 0x40) != 0 && Shift < 64 ? Value | (UINT64_MAX << Shift) : Value;
  }
  fail();
  return 0;
}

uint64_t DwarfReader::number(uint8_t Format) {
  switch (Format) {
  case encoding::Absolute:
  case encoding::Unsigned8:
  case encoding::Signed8:
    return fixed<uint64_t>();
  case encoding::Uleb:
    return uleb();
  case encoding::Sleb:
    return sleb();
  case encoding::Unsigned2:
    return fixed<uint16_t>();
  case encoding::Unsigned4:
    return fixed<uint32_t>();
  case encoding::Signed2:
    return static_cast<uint64_t>(fixed<int16_t>());
  case encoding::Signed4:
    return static_cast<uint64_t>(fixed<int32_t>());
  default:
    fail();
    return 0;
  }
}

uint64_t DwarfReader::pointer(uint8_t Encoding) {
  uint8_t Base = Encoding & encoding::BaseBits;
  if (Base != encoding::Absolute && Base != encoding::FromItself)
    fail();
  uintptr_t From = Base == encoding::FromItself ? At : 0;
  return From + number(Encoding & encoding::FormatBits);
}

} // namespace tally::rt
