// The hashes that the pass, the runtime and the reader must agree on.

#ifndef TALLY_RT_FORMAT_HASH_H
#define TALLY_RT_FORMAT_HASH_H

#include <cstdint>
#include <string_view>

namespace tally {

/// 64-bit FNV-1a.
constexpr uint64_t hashBytes(std::string_view Bytes) {
  uint64_t Hash = 0xcbf29ce484222325;
  for (char Byte : Bytes)
    Hash = (Hash ^ static_cast<uint8_t>(Byte)) * 0x100000001b3;
  return Hash;
}

/// Spreads every bit of both numbers over the result.
constexpr uint64_t hashPair(uint64_t First, uint64_t Second) {
  constexpr uint64_t Golden = 0x9e3779b97f4a7c15;
  uint64_t Hash = (First * Golden) ^ Second;
  Hash = (Hash ^ (Hash >> 32)) * Golden;
  return Hash ^ (Hash >> 29);
}

/// A checksum of aligned 64-bit words. A change within any one of them always changes it.
inline uint64_t hashWords(const void *Words, uint64_t Bytes) {
  uint64_t Hash = Bytes;
  for (uint64_t At = 0; At < Bytes; At += sizeof(uint64_t)) {
    uint64_t Word = 0;
    __builtin_memcpy(&Word, static_cast<const char *>(Words) + At, sizeof(Word));
    Hash = hashPair(Hash, Word);
  }
  return Hash;
}

} // namespace tally

#endif
