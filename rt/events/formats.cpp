// See formats.h.

#include "rt/events/formats.h"

#include "rt/calls/functions.h"
#include "rt/format/events.h"
#include "rt/format/hash.h"
#include "rt/store/arena.h"
#include "rt/store/trie.h"

#include <new>

namespace tally::rt {

const KnownFormat *FormatHints[FormatHintCount];

namespace {

using namespace layout;

/// A program may make up formats without end. Past this, each event holds its own.
constexpr uint64_t MostFormatBytes = uint64_t{2} << 20;
constexpr size_t WordBytes = sizeof(uint64_t);

KnownFormat *Formats;
uint64_t FormatBytes;

KnownFormat *makeFormat(Thread &Me, std::string_view Format, size_t Skew) {
  size_t Compared = Format.size() + (Format.size() < events::MaxFormatBytes ? 1 : 0);
  size_t Trailing = roundUp(Skew + Compared, WordBytes);
  if (load(FormatBytes) > MostFormatBytes)
    return nullptr;
  fetchAdd(FormatBytes, sizeof(KnownFormat) + sizeof(Text) + (2 * Trailing));
  const Text *Chars = internText(Me, Format);
  KnownFormat *New = Chars ? allocate<KnownFormat>(Me, Part::Events, Trailing) : nullptr;
  if (!New)
    return nullptr;
  New->Chars = Chars;
  New->Skew = static_cast<uint8_t>(Skew);
  New->LastWord = static_cast<uint32_t>((Trailing / WordBytes) - 1);
  New->FirstMask = UINT64_MAX << (8 * Skew);
  New->LastMask = UINT64_MAX >> (8 * (Trailing - Skew - Compared));
  if (New->LastWord == 0)
    New->FirstMask = New->LastMask = New->FirstMask & New->LastMask;
  copyBytes(reinterpret_cast<char *>(New + 1) + Skew, charsOf(*Chars), Format.size());

  const auto &Takes = *new (&New->Takes) events::Signature(viewOf(Chars));
  New->IsJustWords = !Takes.TakesErrno && Takes.Count <= static_cast<int>(FirstCellPayload);
  for (int I = 0; I < Takes.Count; ++I)
    New->IsJustWords &= Takes.Parameters[I].Type == events::ArgumentType::Word;
  return New;
}

} // namespace

const KnownFormat *learnFormat(Thread &Me, const char *Format) {
  if (!Format)
    return nullptr;
  size_t Size = 0;
  while (Size < events::MaxFormatBytes && Format[Size] != 0)
    ++Size;
  size_t Skew = reinterpret_cast<uintptr_t>(Format) % WordBytes;
  const KnownFormat *Found = findOrAdd(
      Formats, hashPair(hashBytes({Format, Size}), Skew),
      [&](const KnownFormat &Old) { return isFormat(Old, Format); },
      [&] { return makeFormat(Me, {Format, Size}, Skew); });
  if (Found)
    store(hintFor(Format), Found);
  return Found;
}

void forgetFormats() {
  if (Formats)
    for (const KnownFormat *&Hint : FormatHints)
      Hint = nullptr;
  Formats = nullptr;
  FormatBytes = 0;
}

} // namespace tally::rt
