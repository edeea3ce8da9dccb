// What a printf format asks for, and how its arguments lie in an event's payload. The thread that
// logs and whoever reads the event both work that out here. It calls no library.
//
// The payload has the format itself, as a string, if the event has no subject; then errno, if the
// format has a %m; then each argument. A string is a word with its size and its StringFlags, then
// its bytes. Anything else is one word.

#ifndef TALLY_RT_FORMAT_EVENT_FORMAT_H
#define TALLY_RT_FORMAT_EVENT_FORMAT_H

#include <cstdint>
#include <string_view>

namespace tally::events {

constexpr size_t MaxFormatBytes = 1024;
constexpr size_t MaxStringBytes = 255;
constexpr int MaxArguments = 32;
/// A greater width or precision counts as this.
constexpr int MaxWidth = 300;
constexpr int Absent = -1;

enum StringFlags : uint64_t {
  StringSizeMask = 0xffff,
  StringWasCut = 1 << 16,
  StringWasNull = 1 << 17,
  StringWasUnreadable = 1 << 18,
};

enum class ArgumentType : uint8_t { None, Word, Double, LongDouble, String, WideString };

/// A width or a precision.
struct Amount {
  int Given = Absent;
  int Argument = Absent;
};

struct Conversion {
  std::string_view Flags;
  Amount Width;
  Amount Precision;
  int Argument = Absent;
  int Bits = 32; // of an integer
  char Letter = 0;
  ArgumentType Type = ArgumentType::None;
};

class FormatScanner {
public:
  explicit FormatScanner(std::string_view Format) : Rest(Format) {}

  /// Takes the text before the next conversion, and that conversion if there is one. Nobody knows
  /// what arguments follow a bad one, so from there on all is text.
  bool next(std::string_view &Text, Conversion &Found) {
    Text = Rest;
    while (!Rest.empty() && Rest[0] != '%')
      Rest.remove_prefix(1);
    size_t FromPercent = Rest.size();
    if (!take('%') || !takeConversion(Found))
      return false;
    Text.remove_suffix(FromPercent);
    return true;
  }

private:
  static bool isOneOf(char Char, std::string_view Choices) {
    bool Found = false;
    for (char Choice : Choices)
      Found |= Choice == Char;
    return Found;
  }

  bool take(char Wanted) {
    bool IsNext = !Rest.empty() && Rest[0] == Wanted;
    Rest.remove_prefix(IsNext ? 1 : 0);
    return IsNext;
  }

  int takeNumber() {
    int Number = 0;
    for (; !Rest.empty() && Rest[0] >= '0' && Rest[0] <= '9'; Rest.remove_prefix(1)) {
      Number = (Number * 10) + (Rest[0] - '0');
      Number = Number < MaxWidth ? Number : MaxWidth;
    }
    return Number;
  }

  /// The 2$ of %2$d.
  int takePosition() {
    std::string_view Before = Rest;
    if (int Number = takeNumber(); Number != 0 && take('$'))
      return Number - 1;
    Rest = Before;
    return Absent;
  }

  int orNext(int Position) { return Position != Absent ? Position : NextArgument++; }

  Amount takeAmount() {
    return take('*') ? Amount{Absent, orNext(takePosition())} : Amount{takeNumber(), Absent};
  }

  bool takeConversion(Conversion &Found) {
    using namespace std::string_view_literals;
    int Position = takePosition();
    Found.Flags = Rest;
    while (!Rest.empty() && isOneOf(Rest[0], "-+ #0'"sv))
      Rest.remove_prefix(1);
    Found.Flags.remove_suffix(Rest.size());
    Found.Width = takeAmount();
    Found.Precision = take('.') ? takeAmount() : Amount{};
    bool IsLongest = take('L');
    Found.Bits = IsLongest || take('j') || take('z') || take('t') || take('q') ? 64 : 32;
    if (take('h'))
      Found.Bits = take('h') ? 8 : 16;
    else if (take('l'))
      IsLongest = take('l'), Found.Bits = 64;
    if (Rest.empty())
      return false;
    Found.Letter = Rest[0];
    Rest.remove_prefix(1);

    Found.Argument = Absent;
    if (isOneOf(Found.Letter, "diouxXbBcpn"sv))
      Found.Type = ArgumentType::Word;
    else if (isOneOf(Found.Letter, "aAeEfFgG"sv))
      Found.Type = IsLongest ? ArgumentType::LongDouble : ArgumentType::Double;
    else if (Found.Letter == 's')
      Found.Type = Found.Bits == 64 ? ArgumentType::WideString : ArgumentType::String;
    else
      return Found.Type = ArgumentType::None, isOneOf(Found.Letter, "%m"sv);
    Found.Argument = orNext(Position);
    return Found.Argument < MaxArguments;
  }

  std::string_view Rest;
  int NextArgument = 0;
};

/// The arguments that a format takes, in the order in which they are passed.
struct Signature {
  struct Parameter {
    ArgumentType Type;
    int8_t PrecisionArgument; // a string need not end in a zero if it has a precision
    int16_t Precision;
  };

  explicit Signature(std::string_view Format) {
    for (Parameter &Each : Parameters)
      Each.Type = ArgumentType::None;
    FormatScanner Scanner(Format);
    std::string_view Text;
    for (Conversion Found; Scanner.next(Text, Found);) {
      note(Found.Width.Argument, ArgumentType::Word, {});
      note(Found.Precision.Argument, ArgumentType::Word, {});
      note(Found.Argument, Found.Type, Found.Precision);
      TakesErrno |= Found.Letter == 'm';
    }
    while (Count < MaxArguments && Parameters[Count].Type != ArgumentType::None)
      ++Count;
  }

  Parameter Parameters[MaxArguments];
  int Count = 0; // up to the first that the format leaves out
  bool TakesErrno = false;

private:
  void note(int Argument, ArgumentType Type, Amount Precision) {
    if (Argument == Absent || Argument >= MaxArguments || Precision.Argument >= MaxArguments ||
        Parameters[Argument].Type != ArgumentType::None)
      return;
    Parameters[Argument] = {Type, static_cast<int8_t>(Precision.Argument),
                            static_cast<int16_t>(Precision.Given)};
  }
};

constexpr bool isString(ArgumentType Type) {
  return Type == ArgumentType::String || Type == ArgumentType::WideString;
}

/// Returns how many of the four bytes at To it has used.
inline size_t encodeUtf8(uint32_t Character, char *To) {
  Character = Character <= 0x10ffff ? Character : 0xfffd;
  size_t Size = 1;
  for (uint32_t Limit : {0x80U, 0x800U, 0x10000U})
    Size += Character >= Limit ? 1 : 0;
  for (size_t I = Size - 1; I != 0; --I, Character >>= 6)
    To[I] = static_cast<char>(0x80 | (Character & 0x3f));
  To[0] = static_cast<char>(Size == 1 ? Character : (0xff00U >> Size) | Character);
  return Size;
}

} // namespace tally::events

#endif
