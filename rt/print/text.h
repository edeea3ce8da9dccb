// Lines of the runtime's tables: numbers with their units, and readable names.

#ifndef TALLY_RT_PRINT_TEXT_H
#define TALLY_RT_PRINT_TEXT_H

#include "rt/format/layout.h"
#include "rt/os/system.h"

namespace tally::rt {

using Cell = Buffer<32>;

/// 1,234,567
Cell groupDigits(uint64_t Number);
/// 12.3 ms, with a ~ before an estimate.
Cell formatTime(uint64_t Ns, bool IsEstimated = false);
/// 45.6%
Cell formatShare(uint64_t Part, uint64_t Whole, bool IsEstimated = false);

/// 0x1f
Cell formatHex(uint64_t Number);
/// From malloc. Null if Symbol is not mangled, or the program has no C++ library.
char *demangle(const char *Symbol);

/// One line on standard error, written in one piece if it is of ordinary length.
class Line {
public:
  Line() = default;
  ~Line();
  Line(const Line &) = delete;
  Line &operator=(const Line &) = delete;

  Line &operator<<(std::string_view Text);
  Line &operator<<(const Cell &Text) { return *this << Text.view(); }
  Line &alignRight(std::string_view Text, size_t Width);
  Line &alignRight(const Cell &Text, size_t Width) { return alignRight(Text.view(), Width); }
  /// Fn is null for the time outside probed code. Given a Width, a name loses its parameters, and
  /// then its middle if it is still too long.
  Line &addName(const layout::Function *Fn, size_t Width = SIZE_MAX);

private:
  Buffer<1024> Chars;
};

} // namespace tally::rt

#endif
