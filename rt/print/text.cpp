// See text.h.

#include "rt/print/text.h"

#include "rt/calls/functions.h"
#include "rt/calls/short_name.h"
#include "rt/format/figures.h"
#include "rt/format/wording.h"
#include "rt/store/messages.h"

#include <cstdlib>

// Only a program that has the C++ library has names to demangle.
// NOLINTNEXTLINE(readability-identifier-naming): the C++ ABI's name.
extern "C" [[gnu::weak, gnu::visibility("default")]] char *__cxa_demangle(const char *, char *,
                                                                          size_t *, int *);

namespace tally::rt {

using namespace std::string_view_literals;

Cell groupDigits(uint64_t Number) {
  Cell Text;
  wording::writeGrouped(Text, Number);
  return Text;
}

Cell formatTime(uint64_t Ns, bool IsEstimated) {
  Cell Text;
  wording::writeDuration(Text, static_cast<double>(Ns), IsEstimated);
  return Text;
}

Cell formatShare(uint64_t Part, uint64_t Whole, bool IsEstimated) {
  Cell Text;
  double Share = wording::shareOf(Part, Whole);
  wording::writePercentage(Text, Share, wording::shareHasDecimal(Share, IsEstimated));
  return Text;
}

Cell formatHex(uint64_t Number) {
  Cell Text;
  Text << "0x";
  for (int Shift = 60; Shift >= 0; Shift -= 4)
    if (Number >> Shift != 0 || Shift == 0)
      Text << "0123456789abcdef"[(Number >> Shift) & 15];
  return Text;
}

char *demangle(const char *Symbol) {
  return __cxa_demangle && startsWith(viewOf(Symbol), "_Z"sv)
             ? __cxa_demangle(Symbol, nullptr, nullptr, nullptr)
             : nullptr;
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
  if (!Fn->Symbol)
    return *this << baseName(viewOf(Fn->File)) << "+"sv << formatHex(Fn->Address);
  std::string_view Name = viewOf(Fn->Symbol);
  // The summary is printed unasked, so it must not call malloc, whose heap may be in ruins.
  bool IsBrief = Width != SIZE_MAX;
  char *Demangled = layout::isRegion(Fn) || IsBrief ? nullptr : demangle(Name.data());
  ShortName Room;
  if (!layout::isRegion(Fn))
    Name = shortNameOf(*Fn, Room);
  // Only its short name has a lambda's line.
  if (Demangled && !contains(Name, "{lambda:"sv))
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
