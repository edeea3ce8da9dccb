// Makes an event's text from its format and payload, for the runtime and the reader alike.
//
// Both may be any bytes. snprintf sees one number at a time, under a conversion that is made here
// with a bounded width, so it neither allocates nor writes through a %n.

#ifndef TALLY_RT_FORMAT_EVENT_TEXT_H
#define TALLY_RT_FORMAT_EVENT_TEXT_H

#include "rt/format/event_format.h"
#include "rt/format/libc_wording.h"
#include "rt/format/ring_walk.h"

#include <cstdio>
#include <cstring>

namespace tally::events {

class EventText {
public:
  /// For a log line or a mark.
  EventText(const Image &Records, const Event &Logged)
      : Next(Logged.Payload), End(Logged.Payload + Logged.Head.Words) {
    if (layout::closesSpan(Logged.Head.Kind))
      takeWord();
    std::string_view Format = Records.text(static_cast<const layout::Text *>(Logged.Head.Subject));
    Value Copied = Logged.Head.Subject ? Value{} : takeString();
    write(Logged.Head.Subject ? Format.substr(0, MaxFormatBytes) : Copied.Chars);
    append(remarkOn(Copied));
    // A habit from printf.
    if (Size != 0 && Chars[Size - 1] == '\n')
      --Size;
  }

  std::string_view view() const { return {Chars, Size}; }

private:
  struct Value {
    ArgumentType Type = ArgumentType::None;
    uint64_t Word = 0;
    std::string_view Chars;
  };

  uint64_t takeWord() { return Next != End ? *Next++ : 0; }

  Value takeString() {
    uint64_t Word = takeWord();
    size_t Bytes = std::min<size_t>(Word & StringSizeMask, (End - Next) * sizeof(uint64_t));
    Value Taken = {ArgumentType::String, Word, {reinterpret_cast<const char *>(Next), Bytes}};
    Next += (Bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    return Taken;
  }

  static const char *remarkOn(const Value &String) {
    if ((String.Word & StringWasNull) != 0)
      return "(null)";
    if ((String.Word & StringWasUnreadable) != 0)
      return "(unreadable)";
    return (String.Word & StringWasCut) != 0 ? "..." : "";
  }

  void append(std::string_view Text) { Size += Text.copy(Chars + Size, sizeof(Chars) - 1 - Size); }

  void write(std::string_view Format) {
    Signature Takes(Format);
    Errno = Takes.TakesErrno ? static_cast<int>(takeWord()) : 0;
    for (int I = 0; I < Takes.Count && Next != End; ++I) {
      ArgumentType Type = Takes.Parameters[I].Type;
      Values[I] = isString(Type) ? takeString() : Value{Type, takeWord(), {}};
      Values[I].Type = Type;
    }
    FormatScanner Scanner(Format);
    std::string_view Text;
    for (Conversion Found; Scanner.next(Text, Found);) {
      append(Text);
      convert(Found);
    }
    append(Text);
  }

  int valueOf(const Amount &Asked) const {
    if (Asked.Argument == Absent || Asked.Argument >= MaxArguments)
      return Asked.Given;
    return std::clamp(static_cast<int>(Values[Asked.Argument].Word), -MaxWidth, MaxWidth);
  }

  template <typename Printed>
  void print(const Conversion &Asked, const char *Length, char Letter, int Precision,
             Printed What) {
    char Spec[16] = "%";
    size_t Used = 1;
    for (char Flag : {'-', '+', ' ', '#', '0'})
      if (Asked.Flags.find(Flag) != std::string_view::npos)
        Spec[Used++] = Flag;
    snprintf(Spec + Used, sizeof(Spec) - Used, "*.*%s%c", Length, Letter);
    size_t Room = sizeof(Chars) - Size;
    int Written = snprintf(Chars + Size, Room, Spec, valueOf(Asked.Width), Precision, What);
    Size += std::min(static_cast<size_t>(std::max(Written, 0)), Room - 1);
  }

  void printText(const Conversion &Asked, std::string_view Text, std::string_view Remark = "") {
    int Width = valueOf(Asked.Width);
    int Padding = std::abs(Width) - static_cast<int>(Text.size() + Remark.size());
    bool IsLeft = Width < 0 || Asked.Flags.find('-') != std::string_view::npos;
    for (; !IsLeft && Padding > 0; --Padding)
      append(" ");
    append(Text);
    append(Remark);
    for (; Padding > 0; --Padding)
      append(" ");
  }

  void convertWord(const Conversion &Asked, uint64_t Word) {
    int Precision = valueOf(Asked.Precision);
    int Unused = 64 - Asked.Bits;
    char Character[4] = {static_cast<char>(Word)};
    switch (Asked.Letter) {
    case 'n':
      return;
    case 'c':
      return printText(Asked, {Character, Unused == 0 ? encodeUtf8(Word, Character) : 1});
    case 'p':
      return print(Asked, "", 'p', Precision, reinterpret_cast<void *>(Word));
    case 'd':
    case 'i':
      return print(Asked, "l", 'd', Precision, static_cast<int64_t>(Word << Unused) >> Unused);
    default:
      return print(Asked, "l", Asked.Letter, Precision, Word << Unused >> Unused);
    }
  }

  void convert(const Conversion &Asked) {
    if (Asked.Letter == '%')
      return append("%");
    if (Asked.Letter == 'm') {
      std::string_view Meaning = wording::errorText(Errno);
      return printText(Asked, Meaning.empty() ? "Unknown error" : Meaning.data());
    }
    const Value &Given = Values[Asked.Argument];
    if (Given.Type != Asked.Type)
      return append("?");
    if (Given.Type == ArgumentType::Word)
      return convertWord(Asked, Given.Word);
    if (isString(Given.Type))
      return printText(Asked, Given.Chars, remarkOn(Given));
    double Number = 0;
    memcpy(&Number, &Given.Word, sizeof(Number));
    print(Asked, "", Asked.Letter, valueOf(Asked.Precision), Number);
  }

  const uint64_t *Next;
  const uint64_t *End;
  Value Values[MaxArguments];
  int Errno = 0;
  size_t Size = 0;
  char Chars[2048];
};

} // namespace tally::events

#endif
