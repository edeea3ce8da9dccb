// Reads the text files of /proc and /sys line by line, with neither malloc nor much stack.

#ifndef TALLY_RT_OS_KERNEL_TEXT_H
#define TALLY_RT_OS_KERNEL_TEXT_H

#include "rt/os/system.h"

namespace tally::rt {

/// A file that cannot be opened has no lines.
class KernelText {
public:
  explicit KernelText(const char *Path);
  ~KernelText();
  KernelText(const KernelText &) = delete;
  KernelText &operator=(const KernelText &) = delete;

  /// Line lasts until the next call. One that is longer than the buffer is skipped.
  bool nextLine(std::string_view &Line);
  bool hasFailed() const { return Failed; }

private:
  long File;
  char *Room;
  bool Failed;
  std::string_view Unread;
};

/// A number in a `stat` line of /proc, counting fields from 1 and wanting none before the third.
uint64_t statField(std::string_view Line, int Number);
/// Takes the next word off the front of Rest.
std::string_view takeWord(std::string_view &Rest);
uint64_t parseHex(std::string_view Digits);
/// Sets Bytes if Line is Key and a number, with or without "kB".
void readField(std::string_view Line, std::string_view Key, uint64_t &Bytes);
/// The word at Index of a file's first line, or layout::UnknownBytes if that is no number.
uint64_t readNumberIn(const char *Path, size_t Index = 0);

} // namespace tally::rt

#endif
