// The hash that the pass, the runtime and the reader agree on: 64-bit FNV-1a.

#ifndef TALLY_RT_HASH_H
#define TALLY_RT_HASH_H

#include <cstdint>
#include <string_view>

namespace tally {

constexpr uint64_t hashBytes(std::string_view Bytes) {
  uint64_t Hash = 0xcbf29ce484222325;
  for (char Byte : Bytes)
    Hash = (Hash ^ static_cast<uint8_t>(Byte)) * 0x100000001b3;
  return Hash;
}

} // namespace tally

#endif
