// See system.h.

#include "rt/system.h"

#include <csignal>
#include <ctime>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>

namespace tally::rt {

std::string_view viewOf(const char *Chars) {
  size_t Size = 0;
  while (Chars && Chars[Size] != 0)
    ++Size;
  return {Chars, Size};
}

bool startsWith(std::string_view Whole, std::string_view Prefix) {
  if (Whole.size() < Prefix.size())
    return false;
  for (size_t I = 0; I < Prefix.size(); ++I)
    if (Whole[I] != Prefix[I])
      return false;
  return true;
}

bool same(std::string_view First, std::string_view Second) {
  return First.size() == Second.size() && startsWith(First, Second);
}

bool contains(std::string_view Whole, std::string_view Piece) {
  for (size_t I = 0; I + Piece.size() <= Whole.size(); ++I)
    if (startsWith(after(Whole, I), Piece))
      return true;
  return false;
}

void copyBytes(void *To, const void *From, size_t Size) {
  for (size_t I = 0; I < Size; ++I)
    static_cast<char *>(To)[I] = static_cast<const char *>(From)[I];
}

std::string_view takeUntil(std::string_view &Rest, char Separator) {
  size_t Size = 0;
  while (Size < Rest.size() && Rest[Size] != Separator)
    ++Size;
  std::string_view Taken(Rest.data(), Size);
  Rest = after(Rest, Size < Rest.size() ? Size + 1 : Size);
  return Taken;
}

std::string_view baseName(std::string_view Path) {
  std::string_view Last;
  while (!Path.empty())
    Last = takeUntil(Path, '/');
  return Last;
}

uint64_t takeNumber(std::string_view &Rest) {
  uint64_t Number = 0;
  for (; !Rest.empty() && Rest[0] >= '0' && Rest[0] <= '9'; Rest = after(Rest, 1))
    Number = Number >= UINT64_MAX / 10 ? UINT64_MAX : (Number * 10) + (Rest[0] - '0');
  return Number;
}

std::string_view readFile(const char *Path, char *Room, size_t Size) {
  long File = sys(SYS_openat, AT_FDCWD, Path, O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return {};
  long Read = sys(SYS_read, File, Room, Size);
  sys(SYS_close, File);
  return {Room, Read > 0 ? static_cast<size_t>(Read) : 0};
}

void *mapMemory(size_t Size) {
  long Address =
      sys(SYS_mmap, nullptr, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return Address < 0 ? nullptr : reinterpret_cast<void *>(Address);
}

bool threadExists(int Tid) { return sys(SYS_tgkill, sys(SYS_getpid), Tid, 0) != -ESRCH; }

bool isReadable(const void *Address) {
  // A wait that ends at once, whatever the kernel finds there.
  timespec NoWait = {0, 0};
  long Result = sys(SYS_futex, Address, FUTEX_WAIT_PRIVATE, 1, &NoWait);
  return Result != -EFAULT && Result != -EINVAL;
}

SignalsBlocked::SignalsBlocked() {
  uint64_t All = UINT64_MAX;
  sys(SYS_rt_sigprocmask, SIG_SETMASK, &All, &Saved, sizeof(Saved));
}

SignalsBlocked::~SignalsBlocked() {
  sys(SYS_rt_sigprocmask, SIG_SETMASK, &Saved, nullptr, sizeof(Saved));
}

Locked::Locked(uint32_t &Lock) : Lock(Lock) {
  while (!replace(Lock, 0, 1))
    pauseBriefly();
}

void pauseBriefly() {
  timespec Pause = {0, 1000};
  sys(SYS_nanosleep, &Pause, nullptr);
}

} // namespace tally::rt
