// The formats that have been logged, each copied into the profile and scanned once.
//
// An address only hints at its format: a buffer is written again, and after dlclose another
// library's strings lie there. So the bytes are compared each time, a word at a time.

#ifndef TALLY_RT_EVENTS_FORMATS_H
#define TALLY_RT_EVENTS_FORMATS_H

#include "rt/format/event_format.h"
#include "rt/format/layout.h"
#include "rt/os/system.h"

namespace tally::rt {

/// The aligned words that hold its bytes follow it. Runtime only.
struct KnownFormat {
  KnownFormat *Siblings[2];
  const layout::Text *Chars;
  uint64_t FirstMask; // of the bytes in the first word that are its own
  uint64_t LastMask;
  uint32_t LastWord;
  uint8_t Skew;     // its address, modulo the size of a word
  bool IsJustWords; // its arguments need no copying, and fit in an event's first cell
  events::Signature Takes;
};

constexpr size_t FormatHintCount = 4096;
[[gnu::visibility("hidden")]] extern const KnownFormat *FormatHints[FormatHintCount];

inline const KnownFormat *&hintFor(const char *Format) {
  auto Address = reinterpret_cast<uintptr_t>(Format);
  return FormatHints[(Address + (Address / FormatHintCount)) % FormatHintCount];
}

/// It reads a word only if the one before had no terminator, so it stays within Format's pages.
[[gnu::always_inline]] inline bool isFormat(const KnownFormat &Known, const char *Format) {
  if (reinterpret_cast<uintptr_t>(Format) % sizeof(uint64_t) != Known.Skew)
    return false;
  const auto *Theirs = reinterpret_cast<const uint64_t *>(Format - Known.Skew);
  const auto *Ours = reinterpret_cast<const uint64_t *>(&Known + 1);
  if ((Theirs[0] & Known.FirstMask) != Ours[0])
    return false;
  size_t Last = Known.LastWord;
  for (size_t I = 1; I < Last; ++I)
    if (Theirs[I] != Ours[I])
      return false;
  return (Theirs[Last] & Known.LastMask) == Ours[Last];
}

/// Null if Format is, or if there is no room for another.
const KnownFormat *learnFormat(layout::Thread &Me, const char *Format);

[[gnu::always_inline]] inline const KnownFormat *findFormat(layout::Thread &Me,
                                                            const char *Format) {
  const KnownFormat *Hint = load(hintFor(Format));
  return __builtin_expect(Format && Hint && isFormat(*Hint, Format), true)
             ? Hint
             : learnFormat(Me, Format);
}

void forgetFormats();

} // namespace tally::rt

#endif
