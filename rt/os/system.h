// The operating system, and the little of libc that the runtime needs inside a hook.
//
// A hook runs between any two instructions of the program, with its vector registers live, maybe
// inside its malloc. So the runtime is compiled without vector registers, makes its own system
// calls, and reaches libc only through callLibc().

#ifndef TALLY_RT_OS_SYSTEM_H
#define TALLY_RT_OS_SYSTEM_H

#include "rt/format/atomics.h"
#include "rt/os/machine.h"

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <ctime>
#include <string_view>
#include <sys/syscall.h>
#include <type_traits>

namespace tally::rt {

/// Set once the program has a seccomp filter, which might kill it for any call of Tally's.
[[gnu::visibility("hidden")]] inline bool SystemCallsAreForbidden;

/// Returns the negated error number on failure, which is EPERM where calls are forbidden.
template <typename... Arguments> long sys(long Number, Arguments... Values) {
  if (__builtin_expect(__atomic_load_n(&SystemCallsAreForbidden, __ATOMIC_RELAXED), false))
    return -EPERM;
  [[maybe_unused]] auto AsLong = [](auto Value) {
    if constexpr (std::is_pointer_v<decltype(Value)> || std::is_null_pointer_v<decltype(Value)>)
      return reinterpret_cast<long>(Value);
    else
      return static_cast<long>(Value);
  };
  return rawSyscall(Number, AsLong(Values)...);
}

/// Runs Work with errno and all floating-point state kept for the program.
template <typename Callable> void callLibc(Callable Work) {
  tallyCallWithVectorsSaved(
      [](void *Argument) {
        int Saved = errno;
        (*static_cast<Callable *>(Argument))();
        errno = Saved;
      },
      &Work);
}

constexpr uint64_t roundUp(uint64_t Value, uint64_t Unit) {
  return (Value + Unit - 1) / Unit * Unit;
}

// std::string_view's own versions of these call libc.
std::string_view viewOf(const char *Chars);
bool same(std::string_view First, std::string_view Second);
bool startsWith(std::string_view Whole, std::string_view Prefix);
bool contains(std::string_view Whole, std::string_view Piece);
void copyBytes(void *To, const void *From, size_t Size);
inline std::string_view after(std::string_view Whole, size_t Count) {
  return {Whole.data() + Count, Whole.size() - Count};
}
constexpr char lowered(char Char) {
  return Char >= 'A' && Char <= 'Z' ? static_cast<char>(Char - 'A' + 'a') : Char;
}
/// Without the blanks at its ends.
std::string_view trimmed(std::string_view Text);
/// Takes what precedes the next Separator off the front of Rest.
std::string_view takeUntil(std::string_view &Rest, char Separator);
std::string_view baseName(std::string_view Path);
/// Takes the decimal digits off the front of Rest. Too large a number gives UINT64_MAX.
uint64_t takeNumber(std::string_view &Rest);

/// Text of at most Capacity - 1 bytes that ends in a zero. What does not fit is dropped.
template <size_t Capacity> class Buffer {
public:
  Buffer() = default;
  /// For a static buffer, which must need no constructor: probes may run before it would.
  constexpr explicit Buffer(std::nullptr_t) : Chars{} {}

  Buffer &operator<<(std::string_view Text) {
    for (char Char : Text)
      *this << Char;
    return *this;
  }
  Buffer &operator<<(const char *Text) { return *this << viewOf(Text); }
  Buffer &operator<<(char Char) {
    if (Size + 1 < Capacity)
      Chars[Size++] = Char;
    Chars[Size] = 0;
    return *this;
  }
  Buffer &operator<<(uint64_t Number) {
    uint64_t Unit = 1;
    while (Number / Unit >= 10)
      Unit *= 10;
    for (; Unit != 0; Unit /= 10)
      *this << static_cast<char>('0' + (Number / Unit % 10));
    return *this;
  }
  void shorten(size_t NewSize) { Chars[Size = NewSize] = 0; }
  bool isFull() const { return Size + 1 == Capacity; }
  const char *chars() const { return Size != 0 ? Chars : ""; }
  std::string_view view() const { return {Chars, Size}; }

private:
  size_t Size = 0;
  char Chars[Capacity]; // left unset, as clearing it would call memset
};

/// Reads the start of a file into Room. Empty if it cannot be read.
std::string_view readFile(const char *Path, char *Room, size_t Size);
/// Zeroed private memory, or null.
void *mapMemory(size_t Size);
bool threadExists(int Tid);
/// The effective capabilities of a thread, where 0 is the calling one.
uint64_t rightsOf(int Tid);
/// Whether the thread has a seccomp filter, such as a container's, which might kill for a rare
/// call.
bool hasSystemCallFilter();
/// Gives the signal its default action, and sends it to the calling thread.
void dieOf(int Signal);
/// With the main thread, even if that has ended. 0 if it is unknown.
uint64_t countThreads();
/// Whether the aligned word at Address can be read.
bool isReadable(const void *Address);

/// What rt_sigaction takes. All zero is the default action.
struct KernelSignalAction {
  uintptr_t Handler;
  uint64_t Flags;
  uintptr_t Restorer;
  uint64_t Mask;
};

/// Sets SystemCallsAreForbidden, at a moment when no thread has a SignalsBlocked to undo.
void forbidSystemCalls();
/// The other threads' SignalsBlocked do not exist in a forked child.
void forgetBlockedSignalsInChild();

constexpr uint64_t maskOf(int Signal) { return uint64_t{1} << (Signal - 1); }
/// The kernel has no more signals than these.
inline uint64_t &bitsOf(sigset_t &Set) { return *reinterpret_cast<uint64_t *>(&Set); }
/// Returns the calling thread's old mask, or 0 where system calls are forbidden.
inline uint64_t changeMask(int How, uint64_t Signals) {
  uint64_t Old = 0;
  sys(SYS_rt_sigprocmask, How, &Signals, &Old, sizeof(Old));
  return Old;
}

/// Keeps signal handlers off this thread while it lives, unless system calls are forbidden.
class SignalsBlocked {
public:
  /// A fault in the profile's pages would kill the process if its signal were blocked.
  static constexpr uint64_t AllButFaults = ~(maskOf(SIGBUS) | maskOf(SIGSEGV));

  explicit SignalsBlocked(uint64_t Signals = AllButFaults);
  ~SignalsBlocked();
  SignalsBlocked(const SignalsBlocked &) = delete;
  SignalsBlocked &operator=(const SignalsBlocked &) = delete;

  bool isInEffect() const { return IsInEffect; }

private:
  uint64_t Saved = 0;
  bool IsInEffect;
};

/// Holds a lock, which is free when zero. No handler can meet it, and a forked child frees it.
/// Where system calls are forbidden it is not taken, since a handler then could.
class Locked {
public:
  explicit Locked(uint32_t &Lock);
  ~Locked();
  Locked(const Locked &) = delete;
  Locked &operator=(const Locked &) = delete;

  bool isHeld() const { return Blocked.isInEffect(); }

private:
  SignalsBlocked Blocked;
  uint32_t &Lock;
};

/// What a clock of the kernel's reads, or 0.
uint64_t nsOn(clockid_t Clock);
/// The kernel's name for the CPU clock of one thread.
constexpr int cpuClockOf(int Tid) { return static_cast<int>(~static_cast<unsigned>(Tid) << 3 | 6); }
/// The CPU time of a thread of this process, where 0 is the calling one. 0 if it has ended.
inline uint64_t readCpuNs(int Tid) { return nsOn(cpuClockOf(Tid)); }

/// Unlike yielding, it lets a thread of lower priority run.
void pauseBriefly();

} // namespace tally::rt

#endif
