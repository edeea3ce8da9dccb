// See kernel_text.h.

#include "rt/memory/kernel_text.h"

#include "rt/memory/records.h"

#include <fcntl.h>

namespace tally::rt {
namespace {

char Room[8192];

} // namespace

KernelText::KernelText(const char *Path)
    : File(sys(SYS_openat, AT_FDCWD, Path, O_RDONLY | O_CLOEXEC)), Failed(File < 0) {}

KernelText::~KernelText() {
  if (File >= 0)
    sys(SYS_close, File);
}

bool KernelText::nextLine(std::string_view &Line) {
  for (bool IsTooLong = false; !Failed;) {
    size_t Size = Unread.size();
    Line = takeUntil(Unread, '\n');
    if (Line.size() < Size) {
      if (!IsTooLong)
        return true;
      IsTooLong = false;
      continue;
    }
    IsTooLong |= Size == sizeof(Room);
    Size = IsTooLong ? 0 : Size;
    copyBytes(Room, Line.data(), Size);
    long Read = sys(SYS_read, File, Room + Size, sizeof(Room) - Size);
    Failed = Read < 0;
    if (Read <= 0)
      break;
    Unread = {Room, Size + static_cast<size_t>(Read)};
  }
  return false;
}

std::string_view takeWord(std::string_view &Rest) {
  while (!Rest.empty() && (Rest[0] == ' ' || Rest[0] == '\t'))
    Rest.remove_prefix(1);
  return takeUntil(Rest, ' ');
}

void readField(std::string_view Line, std::string_view Key, uint64_t &Bytes) {
  if (!startsWith(Line, Key))
    return;
  Line.remove_prefix(Key.size());
  std::string_view Digits = takeWord(Line);
  Bytes = takeNumber(Digits) * (Line.empty() ? 1 : 1024);
}

uint64_t readNumberIn(const char *Path, size_t Index) {
  KernelText File(Path);
  std::string_view Line;
  if (!File.nextLine(Line))
    return layout::UnknownBytes;
  for (; Index != 0; --Index)
    takeWord(Line);
  return !Line.empty() && Line[0] >= '0' && Line[0] <= '9' ? takeNumber(Line)
                                                           : layout::UnknownBytes;
}

} // namespace tally::rt
