// A handler that ends the process on a small alternate stack, as Rust's does after an overflow,
// needs no room there for Tally's work.
//
// RUN: %run-cc %O -DEND='abort()' %s && grep 'status 134' %t.expected
// RUN: %facts --check 'report["processes"][0]["signal"] == 6'
// RUN: %run-cc %O -DEND='_exit(3)' %s && %facts | grep 'process ended=exit'
// RUN: %run-cc %O -DEND='raise(SIGTERM)' %s && grep 'status 143' %t.expected

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static char *Top;
static size_t FrameBytes;

#ifndef END
#define END abort()
#endif

__attribute__((no_instrument_function)) static void onFault(int Signal) { END; }
__attribute__((no_instrument_function)) static void measure(int Signal) {
  FrameBytes = Top - (char *)__builtin_frame_address(0);
}

static void handleOnStack(int Signal, void (*Handler)(int), size_t Size) {
  char *Start =
      mmap(NULL, Size + getpagesize(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  mprotect(Start, getpagesize(), PROT_NONE);
  Top = Start + getpagesize() + Size;
  sigaltstack(&(stack_t){.ss_sp = Top - Size, .ss_size = Size}, NULL);
  sigaction(Signal, &(struct sigaction){.sa_handler = Handler, .sa_flags = SA_ONSTACK}, NULL);
}

int main(void) {
  handleOnStack(SIGUSR1, measure, 1 << 16);
  raise(SIGUSR1);
  // There is room for the kernel's frames of two signals, and little more.
  size_t Room = (2 * FrameBytes) + 1536;
#ifdef __aarch64__
  // Tally's system calls keep the 32 SVE registers and their predicates on the stack.
  int Length = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
  if (Length > 0)
    Room += 35 * (Length & PR_SVE_VL_LEN_MASK);
#endif
  handleOnStack(SIGSEGV, onFault, Room);
  *(volatile int *)0 = 0;
}
