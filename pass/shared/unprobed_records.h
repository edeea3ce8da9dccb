// How an object file says why some of its functions have no probes. `tally inspect` reads it.
//
// The records are strings in a section that is never loaded, and in which the linker keeps one of
// each. A record is a Reason, for Filtered the digest of a rule, then a symbol. Most of what C++
// inlines has a long symbol that nobody asks for, and gets "#" and the digest of its plain name.
// A symbol may be followed by a Separator and its NameContext: "F" for Fortran, or else its line,
// a space and those of its lambdas.
// Only a record's first byte is a control character, so no linker can make it another's tail.

#ifndef TALLY_PASS_SHARED_UNPROBED_RECORDS_H
#define TALLY_PASS_SHARED_UNPROBED_RECORDS_H

#include "llvm/Support/xxhash.h"

#include <string>

namespace tally::unprobed {

constexpr const char *Section = ".tally.unprobed.v1";
constexpr char DigestMark = '#';
constexpr char Separator = '\x7f';
constexpr size_t DigestSize = 6;

enum class Reason : char {
  /// Nothing kept it from probes. If the linked file has none for it, it has no code for it.
  Inlined = 1,
  Filtered,
  Attribute,
  Naked,
  Resolver,
  Streaming,
  /// No function's record: the origin of a filter's rule follows.
  Rule,
  /// An entry of a filter: its origin, then a Separator and its text, if the origin lacks that.
  Entry,
  /// The digest of an Entry's record, from an object in which that entry matched something.
  Matched,
};

struct Wording {
  const char *Keyword;
  const char *Phrase;
};

inline Wording wordingOf(Reason Why) {
  switch (Why) {
  case Reason::Filtered:
    return {"filtered", "filtered out"};
  case Reason::Attribute:
    return {"attribute", "marked no_instrument_function"};
  case Reason::Naked:
    return {"naked", "marked naked"};
  case Reason::Resolver:
    return {"resolver", "an ifunc resolver or its callee, which runs before threads have storage"};
  case Reason::Streaming:
    return {"streaming", "may run in AArch64's streaming mode, which a system call would end"};
  default:
    return {"inlined", "inlined everywhere, or never used"};
  }
}

/// "filtered out (app.filter:3)"
inline std::string explain(Wording Why, llvm::StringRef Rule) {
  return Why.Phrase + (Rule.empty() ? "" : " (" + Rule.str() + ")");
}

inline std::string digestOf(llvm::StringRef Text) {
  std::string Digest;
  for (uint64_t Hash = llvm::xxHash64(Text); Digest.size() < DigestSize; Hash >>= 6)
    Digest += static_cast<char>('0' + (Hash & 63));
  return Digest;
}

} // namespace tally::unprobed

#endif
