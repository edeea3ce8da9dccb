// What the tests of the unwinder have in common.

#ifndef TALLY_LIT_UNWINDER_WALKS_H
#define TALLY_LIT_UNWINDER_WALKS_H

#include "rt/samples/unwind/code_map.h"
#include "rt/samples/unwind/unwinder.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <sys/syscall.h>
#include <unistd.h>

using namespace tally::rt;

// A weak function is neither inlined nor cloned.
#define FRAME extern "C" __attribute__((weak, disable_tail_calls))
#define EXPECT(Condition)                                                                          \
  ((Condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #Condition), _exit(1)))

template <typename Pointer> uintptr_t addressOf(Pointer Value) { return (uintptr_t)Value; }

/// The innermost frames of a walk.
struct Walk {
  Walk() = default;
  explicit Walk(Unwinder &&Cursor) {
    do {
      if (Count < Most)
        Frames[Count++] = {Cursor.pc(), Cursor.functionStart(), Cursor.object()};
      SignalFrames += Cursor.isSignalFrame();
    } while (Cursor.step());
    IsWhole = Cursor.reachedOutermost();
  }

  /// Whether these functions follow each other directly, from the innermost.
  template <typename... Functions> bool has(Functions... Chain) const {
    for (int First = 0; First + (int)sizeof...(Chain) <= Count; ++First)
      if (int At = First; ((Frames[At++].Function == addressOf(Chain)) && ...))
        return true;
    return false;
  }

  static constexpr int Most = 64;
  struct {
    uintptr_t Pc;
    uintptr_t Function;
    const CodeObject *Object;
  } Frames[Most];
  int Count = 0;
  int SignalFrames = 0;
  bool IsWhole = false;
};

inline void handle(int Signal, void (*Handler)(int, siginfo_t *, void *), int Flags = 0) {
  struct sigaction Action = {};
  Action.sa_sigaction = Handler;
  Action.sa_flags = SA_SIGINFO | SA_RESTART | Flags;
  sigaction(Signal, &Action, nullptr);
}

inline thread_local Walk LastWalk;

/// Fills LastWalk from the handler of a signal that it sends.
inline void walkFromHere() {
  handle(SIGUSR1, [](int, siginfo_t *, void *Context) {
    LastWalk = Walk(Unwinder(*static_cast<ucontext_t *>(Context)));
  });
  raise(SIGUSR1);
}

#ifdef __aarch64__
extern "C" long __real_tallySyscall(long, long, long, long, long, long, long);

/// qemu-user lacks process_vm_readv. A pipe also copies memory without a fault.
extern "C" long __wrap_tallySyscall(long A, long B, long C, long D, long E, long F, long Number) {
  auto Call = [](long Which, long First, long Second = 0, long Third = 0) {
    return __real_tallySyscall(First, Second, Third, 0, 0, 0, Which);
  };
  long Result = __real_tallySyscall(A, B, C, D, E, F, Number);
  if (Number != SYS_process_vm_readv || Result != -ENOSYS)
    return Result;
  int Pipe[2];
  Call(SYS_pipe2, (long)Pipe);
  long Total = 0;
  for (auto *Piece = (iovec *)D; Piece != (iovec *)D + E && Result != -EFAULT; ++Piece)
    for (size_t Done = 0; Done < Piece->iov_len && Result != -EFAULT; Done += Result) {
      uintptr_t From = (uintptr_t)Piece->iov_base + Done;
      Result = Call(SYS_write, Pipe[1], From, std::min(Piece->iov_len - Done, 4096 - From % 4096));
      if (Result > 0)
        Total += Call(SYS_read, Pipe[0], (long)((iovec *)B)->iov_base + Total, Result);
    }
  Call(SYS_close, Pipe[0]);
  Call(SYS_close, Pipe[1]);
  return Total;
}
#endif

#endif
