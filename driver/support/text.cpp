// Escaping, widths, digit grouping and units.

#include "driver/support/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/NativeFormatting.h"
#include "llvm/Support/Unicode.h"

#include <cmath>
#include <cstring>

namespace tally {
namespace {

bool isContinuation(char Byte) { return (Byte & 0xC0) == 0x80; }

/// The length of the printable character that Text starts with, or 0.
size_t printableLength(llvm::StringRef Text) {
  if (llvm::isASCII(Text.front()))
    return llvm::isPrint(Text.front()) ? 1 : 0;
  const llvm::UTF8 *Next = Text.bytes_begin();
  llvm::UTF32 Character = 0;
  if (llvm::convertUTF8Sequence(&Next, Text.bytes_end(), &Character, llvm::strictConversion) !=
      llvm::conversionOK)
    return 0;
  return llvm::sys::unicode::isPrintable(static_cast<int>(Character)) ? Next - Text.bytes_begin()
                                                                      : 0;
}

std::string fixed(double Number, int Decimals) {
  std::string Result;
  llvm::raw_string_ostream(Result) << llvm::format("%.*f", Decimals, Number);
  return Result;
}

int leadingPower(double Number) { return static_cast<int>(std::floor(std::log10(Number))); }

} // namespace

std::string printable(llvm::StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    size_t Length = printableLength(Text);
    if (Length != 0)
      Result.append(Text.data(), Length);
    else
      Result += "\\x" + llvm::toHex(Text.take_front(), /*LowerCase=*/true);
    Text = Text.drop_front(std::max<size_t>(Length, 1));
  }
  return Result;
}

std::string validUtf8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

size_t widthOf(llvm::StringRef Printable) {
  return std::max(llvm::sys::unicode::columnWidthUTF8(Printable), 0);
}

std::string elide(llvm::StringRef Printable, size_t Width) {
  constexpr llvm::StringLiteral Dots = "...";
  if (Printable.size() <= Width || widthOf(Printable) <= Width)
    return Printable.str();
  // No character has more columns than bytes. The end of a name or path tells the most.
  size_t Room = std::max(Width, Dots.size()) - Dots.size();
  size_t HeadEnd = Room / 3;
  size_t TailStart = Printable.size() - (Room - HeadEnd);
  while (HeadEnd > 0 && isContinuation(Printable[HeadEnd]))
    --HeadEnd;
  return (Printable.take_front(HeadEnd) + Dots +
          Printable.drop_front(TailStart).drop_while(isContinuation))
      .str();
}

std::string grouped(uint64_t Number) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  llvm::write_integer(Out, Number, 0, llvm::IntegerStyle::Number);
  return Result;
}

std::string counted(uint64_t Number, llvm::StringRef One, llvm::StringRef Many) {
  std::string Plural = Many.empty() ? One.str() + "s" : Many.str();
  return grouped(Number) + " " + (Number == 1 ? One.str() : Plural);
}

std::string duration(double Ns, int Digits) {
  if (Ns <= 0)
    return "0 ns";
  if (Ns < 0.1)
    return "<0.1 ns";
  double Step = std::pow(10, leadingPower(Ns) + 1 - Digits);
  double Rounded = std::round(Ns / Step) * Step;
  constexpr const char *Units[] = {" ns", " us", " ms", " s"};
  int Unit = std::clamp(leadingPower(Rounded) / 3, 0, 3);
  double Value = Rounded / std::pow(1000, Unit);
  int Decimals = std::clamp(Digits - 1 - leadingPower(Value), 0, Unit == 0 ? 1 : 2);
  return fixed(Value, Decimals) + Units[Unit];
}

std::string percentage(double Share, int Decimals) {
  double Step = std::pow(10, -Decimals);
  double Percent = 100 * Share;
  if (Share <= 0 || Share == 1)
    return fixed(Percent, 0) + "%";
  if (Percent < Step / 2)
    return "<" + fixed(Step, Decimals) + "%";
  return fixed(Share < 1 ? std::min(Percent, 100 - Step) : Percent, Decimals) + "%";
}

std::string signalName(int Signal) {
  return "signal " + std::to_string(Signal) + " (" + strsignal(Signal) + ")";
}

bool wantsColour(const llvm::raw_ostream &Out) {
  return Out.has_colors() && llvm::StringRef(std::getenv("NO_COLOR")).empty();
}

} // namespace tally
