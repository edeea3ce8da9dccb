// See payload.h.

#include "rt/events/payload.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace events;

constexpr uintptr_t SmallestPage = 4096;

/// A format that does not match its arguments makes a string of any number. Asking the kernel is
/// slow, so the pages that strings came from are remembered.
bool mayRead(Recorder &Own, const void *Address) {
  uintptr_t Page = reinterpret_cast<uintptr_t>(Address) / SmallestPage;
  uintptr_t &Known = Own.ReadablePages[Page % std::size(Own.ReadablePages)];
  if (Page == 0 || (Known != Page && !isReadable(reinterpret_cast<void *>(Page * SmallestPage))))
    return false;
  Known = Page;
  return true;
}

/// Copies at most Room bytes, and reads no character past the first Precision bytes' worth.
/// Returns the string's first word.
template <typename Char>
uint64_t copyString(Recorder &Own, const Char *From, size_t Precision, char *To, size_t Room) {
  if (!From)
    return StringWasNull;
  if (reinterpret_cast<uintptr_t>(From) % sizeof(Char) != 0)
    return StringWasUnreadable;
  size_t Size = 0;
  for (; Size < Precision; ++From) {
    if ((Size == 0 || reinterpret_cast<uintptr_t>(From) % SmallestPage == 0) && !mayRead(Own, From))
      return Size | StringWasUnreadable;
    char Bytes[4] = {static_cast<char>(*From)};
    size_t Count = sizeof(Char) == 1 ? 1 : encodeUtf8(static_cast<uint32_t>(*From), Bytes);
    if (*From == 0 || Size + Count > Precision)
      break;
    if (Size + Count > Room) {
      // Half a character would show as a bad one.
      char Next = Bytes[0];
      for (int Back = 0; Back < 3 && Size != 0 && (Next & 0xc0) == 0x80; ++Back)
        Next = To[--Size];
      return Size | StringWasCut;
    }
    for (size_t I = 0; I < Count; ++I)
      To[Size++] = Bytes[I];
  }
  return Size;
}

/// Leaves a word for each of the Later values.
template <typename Char>
std::string_view addString(Recorder &Own, const Char *From, size_t Precision, size_t Later,
                           Payload &Into) {
  constexpr size_t Word = sizeof(uint64_t);
  uint64_t &First = Into.Words[Into.Size++];
  auto *To = reinterpret_cast<char *>(Into.Words + Into.Size);
  size_t Room = std::min(MaxStringBytes, (Payload::Capacity - Into.Size - Later) * Word);
  First = copyString(Own, From, Precision, To, Room);
  size_t Size = First & StringSizeMask;
  for (size_t I = Size; I % Word != 0; ++I)
    To[I] = 0;
  Into.Size += roundUp(Size, Word) / Word;
  return {To, Size};
}

} // namespace

std::string_view addFormat(Recorder &Own, const char *Format, Payload &Into) {
  return addString(Own, Format, SIZE_MAX, MaxArguments + 1, Into);
}

void addArguments(Recorder &Own, const Signature &Takes, const uint64_t *Arguments, Payload &Into) {
  if (Takes.TakesErrno)
    Into.Words[Into.Size++] = static_cast<uint64_t>(errno);
  for (int I = 0; I < Takes.Count; ++I) {
    const Signature::Parameter &Wanted = Takes.Parameters[I];
    int Given = Wanted.Precision;
    if (Wanted.PrecisionArgument != Absent)
      Given = Wanted.PrecisionArgument < Takes.Count
                  ? static_cast<int>(Arguments[Wanted.PrecisionArgument])
                  : 0;
    size_t Precision = Given >= 0 ? static_cast<size_t>(Given) : SIZE_MAX;
    size_t Later = static_cast<size_t>(Takes.Count - I) - 1;
    if (Wanted.Type == ArgumentType::String)
      addString(Own, reinterpret_cast<const char *>(Arguments[I]), Precision, Later, Into);
    else if (Wanted.Type == ArgumentType::WideString)
      addString(Own, reinterpret_cast<const wchar_t *>(Arguments[I]), Precision, Later, Into);
    else
      Into.Words[Into.Size++] = Arguments[I];
  }
}

} // namespace tally::rt
