// Writes the two kinds of field of Protocol Buffers that pprof's format has.

#ifndef TALLY_DRIVER_EXPORTS_PROTOBUF_H
#define TALLY_DRIVER_EXPORTS_PROTOBUF_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"

#include <string>

namespace tally::exports {

/// Field is the enumeration of the message's field numbers.
template <typename Field> class Message {
public:
  void addNumber(Field Number, uint64_t Value) {
    addVarint(static_cast<uint64_t>(Number) << 3);
    addVarint(Value);
  }
  void addBytes(Field Number, llvm::StringRef Value) {
    constexpr uint64_t HasLength = 2;
    addVarint((static_cast<uint64_t>(Number) << 3) | HasLength);
    addVarint(Value.size());
    Bytes += Value;
  }
  template <typename Inner> void addMessage(Field Number, const Message<Inner> &Part) {
    addBytes(Number, Part.Bytes);
  }
  void addNumbers(Field Number, llvm::ArrayRef<uint64_t> Values) {
    Message Packed;
    for (uint64_t Value : Values)
      Packed.addVarint(Value);
    addMessage(Number, Packed);
  }

  std::string Bytes;

private:
  void addVarint(uint64_t Value) {
    uint8_t Room[10];
    Bytes.append(Room, Room + llvm::encodeULEB128(Value, Room));
  }
};

} // namespace tally::exports

#endif
