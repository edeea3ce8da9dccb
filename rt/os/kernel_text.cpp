// See kernel_text.h.

#include "rt/os/kernel_text.h"

#include "rt/format/memory.h"

#include <fcntl.h>

namespace tally::rt {
namespace {

constexpr size_t RoomBytes = 8192;
/// Serves one file at a time, which is all there is as a rule. Any other maps its own.
char SharedRoom[RoomBytes];
bool SharedRoomIsTaken;

} // namespace

KernelText::KernelText(const char *Path)
    : File(sys(SYS_openat, AT_FDCWD, Path, O_RDONLY | O_CLOEXEC)),
      Room(replace(SharedRoomIsTaken, false, true) ? SharedRoom
                                                   : static_cast<char *>(mapMemory(RoomBytes))),
      Failed(File < 0 || !Room) {}

KernelText::~KernelText() {
  if (File >= 0)
    sys(SYS_close, File);
  if (Room == SharedRoom)
    store(SharedRoomIsTaken, false);
  else if (Room)
    sys(SYS_munmap, Room, RoomBytes);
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
    IsTooLong |= Size == RoomBytes;
    Size = IsTooLong ? 0 : Size;
    copyBytes(Room, Line.data(), Size);
    long Read = sys(SYS_read, File, Room + Size, RoomBytes - Size);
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

uint64_t parseHex(std::string_view Digits) {
  uint64_t Number = 0;
  for (char Digit : Digits)
    Number = (Number * 16) + static_cast<uint64_t>(Digit <= '9' ? Digit - '0' : Digit - 'a' + 10);
  return Number;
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

uint64_t statField(std::string_view Line, int Number) {
  // The second field is the program's name, which may hold anything.
  size_t NameEnd = Line.size();
  while (NameEnd > 0 && Line[NameEnd - 1] != ')')
    --NameEnd;
  Line = after(Line, NameEnd);
  for (int Passed = 2; Passed < Number; ++Passed)
    takeUntil(Line, ' ');
  return takeNumber(Line);
}

} // namespace tally::rt
