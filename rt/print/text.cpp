// See text.h.

#include "rt/print/text.h"

#include "rt/figures.h"
#include "rt/functions.h"
#include "rt/messages.h"

#include <cstdlib>

// Only a program that has the C++ library has names to demangle.
// NOLINTNEXTLINE(readability-identifier-naming): the C++ ABI's name.
extern "C" [[gnu::weak, gnu::visibility("default")]] char *__cxa_demangle(const char *, char *,
                                                                          size_t *, int *);

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

constexpr const char *TimeUnits[] = {" us", " ms", " s", nullptr};

/// Hundredths as a number of three digits: 1.23, 12.3 or 123.
void addThreeDigits(Cell &Text, uint64_t Hundredths) {
  Text << Hundredths / 100;
  if (Hundredths < 10'000)
    Text << '.' << Hundredths / 10 % 10;
  if (Hundredths < 1'000)
    Text << Hundredths % 10;
}

} // namespace

Cell groupDigits(uint64_t Number) {
  Cell Digits;
  Digits << Number;
  Cell Text;
  for (size_t I = 0; I < Digits.view().size(); ++I) {
    if (I != 0 && (Digits.view().size() - I) % 3 == 0)
      Text << ',';
    Text << Digits.view()[I];
  }
  return Text;
}

Cell formatTime(uint64_t Ns, bool IsEstimated) {
  Cell Text;
  Text << (IsEstimated ? "~" : "");
  if (Ns < 1000)
    return Text << Ns << " ns";
  uint64_t Hundredths = Ns / 10;
  const char *const *Unit = TimeUnits;
  for (; Hundredths >= 100'000 && Unit[1]; ++Unit)
    Hundredths /= 1000;
  addThreeDigits(Text, Hundredths);
  return Text << *Unit;
}

Cell formatShare(uint64_t Part, uint64_t Whole) {
  auto Tenths =
      Whole != 0 ? static_cast<uint64_t>(((__uint128_t{Part} * 2000 / Whole) + 1) / 2) : 0;
  Cell Text;
  return Text << Tenths / 10 << '.' << Tenths % 10 << '%';
}

Line::~Line() { writeToStandardError((Chars << '\n').view()); }

Line &Line::operator<<(std::string_view Text) {
  for (size_t I = 0; I < Text.size(); ++I) {
    if ((Chars << printable(Text, I)).isFull()) {
      writeToStandardError(Chars.view());
      Chars.shorten(0);
    }
  }
  return *this;
}

Line &Line::alignRight(std::string_view Text, size_t Width) {
  *this << " "sv;
  for (size_t Filled = Text.size() + 1; Filled < Width; ++Filled)
    *this << " "sv;
  return *this << Text;
}

Line &Line::addName(const layout::Function *Fn, size_t Width) {
  if (!Fn)
    return *this << viewOf(UnprobedName);
  if (!Fn->Symbol) {
    Cell Offset;
    for (int Shift = 60; Shift >= 0; Shift -= 4)
      if (Fn->Address >> Shift != 0 || Shift == 0)
        Offset << "0123456789abcdef"[(Fn->Address >> Shift) & 15];
    return *this << baseName(viewOf(Fn->File)) << "+0x"sv << Offset;
  }
  std::string_view Name = viewOf(Fn->Symbol);
  char *Demangled = nullptr;
  if (__cxa_demangle && startsWith(Name, "_Z"sv))
    Demangled = __cxa_demangle(Name.data(), nullptr, nullptr, nullptr);
  if (Demangled)
    Name = viewOf(Demangled);
  if (Name.size() > Width)
    *this << std::string_view(Name.data(), Width / 2) << "..."sv
          << after(Name, Name.size() - (Width - (Width / 2) - 3));
  else
    *this << Name;
  if (Demangled)
    free(Demangled);
  return *this;
}

} // namespace tally::rt
