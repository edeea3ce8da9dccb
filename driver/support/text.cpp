// Escaping, widths, digit grouping and units.

#include "driver/support/text.h"

#include "rt/format/wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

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

std::string elideName(llvm::StringRef Printable, size_t Width) {
  if (widthOf(Printable) <= Width)
    return Printable.str();
  auto [Scopes, Last] = Printable.rsplit("::");
  if (Last.empty())
    return elide(Printable, Width);
  while (Scopes.contains("::")) {
    Scopes = Scopes.split("::").second;
    if (std::string Shorter = ("..." + Scopes + "::" + Last).str(); widthOf(Shorter) <= Width)
      return Shorter;
  }
  constexpr size_t NarrowestScope = 14;
  std::string Tail = "::" + Last.str();
  if (widthOf(Tail) + std::min(widthOf(Scopes), NarrowestScope) <= Width)
    return elide(Scopes, Width - widthOf(Tail)) + Tail;
  return widthOf(Last) + 3 <= Width ? "..." + Last.str() : elide(Last, Width);
}

std::string grouped(uint64_t Number) {
  return textFrom([&](auto &Out) { wording::writeGrouped(Out, Number); });
}

std::string counted(uint64_t Number, llvm::StringRef One, llvm::StringRef Many) {
  std::string Plural = Many.empty() ? One.str() + "s" : Many.str();
  return grouped(Number) + " " + (Number == 1 ? One.str() : Plural);
}

std::string duration(double Ns, bool IsEstimated) {
  return textFrom([&](auto &Out) { wording::writeDuration(Out, Ns, IsEstimated); });
}

std::string percentage(double Share, bool HasDecimal) {
  return textFrom([&](auto &Out) { wording::writePercentage(Out, Share, HasDecimal); });
}

std::string bytesText(uint64_t Bytes) {
  constexpr const char *Units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (Bytes < 1024)
    return std::to_string(Bytes) + " B";
  const char *const *Unit = Units;
  double Amount = static_cast<double>(Bytes) / 1024;
  for (; Amount >= 1024; ++Unit)
    Amount /= 1024;
  int Decimals = Amount < 10 ? 2 : Amount < 100 ? 1 : 0;
  return textFrom([&](auto &Out) { Out << llvm::format("%.*f %s", Decimals, Amount, *Unit); });
}

std::string signalName(int Signal) {
  return "signal " + std::to_string(Signal) + " (" + strsignal(Signal) + ")";
}

bool wantsColour(const llvm::raw_ostream &Out) {
  return Out.has_colors() && llvm::StringRef(std::getenv("NO_COLOR")).empty();
}

} // namespace tally
