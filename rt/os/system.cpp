// See system.h.

#include "rt/os/system.h"

#include <ctime>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>

namespace tally::rt {
namespace {

enum LockState : uint8_t { Free, Taken, Awaited };

/// How many SignalsBlocked there are, plus Closed while forbidSystemCalls() keeps new ones out.
int32_t ThreadsBlocking;
constexpr int32_t Closed = 1 << 30;

} // namespace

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

std::string_view trimmed(std::string_view Text) {
  auto IsBlank = [](char Char) { return Char == ' ' || (Char >= '\t' && Char <= '\r'); };
  while (!Text.empty() && IsBlank(Text.front()))
    Text.remove_prefix(1);
  while (!Text.empty() && IsBlank(Text.back()))
    Text.remove_suffix(1);
  return Text;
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

uint64_t rightsOf(int Tid) {
  __user_cap_header_struct Request = {_LINUX_CAPABILITY_VERSION_3, Tid};
  __user_cap_data_struct Sets[2] = {};
  if (sys(SYS_capget, &Request, Sets) != 0)
    return Tid != 0 ? UINT64_MAX : 0; // it has just ended, which is no news
  return uint64_t{Sets[1].effective} << 32 | Sets[0].effective;
}

bool hasSystemCallFilter() {
  long Mode = sys(SYS_prctl, PR_GET_SECCOMP);
  return Mode != 0 && Mode != -EINVAL; // the latter from a kernel that has no filters
}

void dieOf(int Signal) {
  static constexpr KernelSignalAction Default = {};
  uint64_t Mask = maskOf(Signal);
  sys(SYS_rt_sigaction, Signal, &Default, nullptr, sizeof(Mask));
  sys(SYS_rt_sigprocmask, SIG_UNBLOCK, &Mask, nullptr, sizeof(Mask));
  sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), Signal);
}

uint64_t countThreads() {
  // The folder has a link for each thread, and two more.
  struct stat Tasks;
  return sys(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &Tasks, 0) == 0 ? Tasks.st_nlink - 2 : 0;
}

bool isReadable(const void *Address) {
  // A wait that ends at once, whatever the kernel finds there.
  timespec NoWait = {0, 0};
  long Result = sys(SYS_futex, Address, FUTEX_WAIT_PRIVATE, 1, &NoWait);
  return Result != -EFAULT && Result != -EINVAL && Result != -EPERM;
}

void forbidSystemCalls() {
  // The wait has an end, because the caller may be a handler that has interrupted such a thread.
  constexpr int MostPauses = 10'000;
  bool IsClosed = false;
  for (int Pauses = 0; !IsClosed && Pauses < MostPauses; ++Pauses) {
    int32_t Count = load(ThreadsBlocking);
    IsClosed = Count <= 0 && replace(ThreadsBlocking, Count, Count + Closed);
    if (!IsClosed)
      pauseBriefly();
  }
  store(SystemCallsAreForbidden, true);
  if (IsClosed)
    __atomic_fetch_sub(&ThreadsBlocking, Closed, __ATOMIC_RELEASE);
}

void forgetBlockedSignalsInChild() { ThreadsBlocking = 0; }

SignalsBlocked::SignalsBlocked(uint64_t Signals)
    : IsInEffect(__atomic_fetch_add(&ThreadsBlocking, 1, __ATOMIC_ACQUIRE) < Closed / 2 &&
                 sys(SYS_rt_sigprocmask, SIG_BLOCK, &Signals, &Saved, sizeof(Saved)) == 0) {}

SignalsBlocked::~SignalsBlocked() {
  if (IsInEffect)
    sys(SYS_rt_sigprocmask, SIG_SETMASK, &Saved, nullptr, sizeof(Saved));
  __atomic_fetch_sub(&ThreadsBlocking, 1, __ATOMIC_RELEASE);
}

Locked::Locked(uint32_t &Lock) : Lock(Lock) {
  if (!isHeld() || replace(Lock, Free, Taken))
    return;
  while (__atomic_exchange_n(&Lock, Awaited, __ATOMIC_ACQUIRE) != Free)
    sys(SYS_futex, &Lock, FUTEX_WAIT_PRIVATE, Awaited, nullptr);
}

Locked::~Locked() {
  if (isHeld() && __atomic_exchange_n(&Lock, Free, __ATOMIC_RELEASE) == Awaited)
    sys(SYS_futex, &Lock, FUTEX_WAKE_PRIVATE, 1);
}

uint64_t nsOn(clockid_t Clock) {
  timespec Now = {0, 0};
  sys(SYS_clock_gettime, Clock, &Now);
  return static_cast<uint64_t>((Now.tv_sec * 1'000'000'000) + Now.tv_nsec);
}

void pauseBriefly() {
  timespec Pause = {0, 1000};
  sys(SYS_nanosleep, &Pause, nullptr);
}

} // namespace tally::rt
