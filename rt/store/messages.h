// Writing to the program's standard error without harming it.

#ifndef TALLY_RT_STORE_MESSAGES_H
#define TALLY_RT_STORE_MESSAGES_H

#include <initializer_list>
#include <string_view>

namespace tally::rt {

/// Notes which file standard error is. Until then, and if it becomes another, nothing is written:
/// a daemon may have put its own data there.
void rememberStandardError();
bool standardErrorIsTerminal();
void writeToStandardError(std::string_view Text);

constexpr size_t LineLabelSize = 96;
/// Starts each later line, since the output of a job's ranks is mixed together.
void setLineLabel(std::string_view Label);

/// What to write for a byte of a name or path, so that it cannot steer a terminal.
constexpr char printable(std::string_view Text, size_t Index) {
  auto Byte = static_cast<unsigned char>(Text[Index]);
  // U+0080 to U+009F are controls too.
  bool IsHighControl = Index != 0 && Text[Index - 1] == '\xc2' && Byte >= 0x80 && Byte < 0xa0;
  return Byte < ' ' || Byte == 0x7f || IsHighControl ? '?' : Text[Index];
}

using Pieces = std::initializer_list<std::string_view>;
/// Problem says what failed, why, and what happens next; Remedy says what to do.
void warn(Pieces Problem, Pieces Remedy);
/// For a loss that is the cause of all later problems, and that warnInAnyCase() tells of.
void stopWarnings();
void warnInAnyCase(Pieces Problem, Pieces Remedy);
/// For the result of a failed system call.
std::string_view describeError(long Result);

} // namespace tally::rt

#endif
