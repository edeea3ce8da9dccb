// See machine.h. machine_x86_64.h says what each of these is for.

#ifndef TALLY_RT_OS_MACHINE_AARCH64_H
#define TALLY_RT_OS_MACHINE_AARCH64_H

#include "rt/format/probes.h"

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <elf.h>
#include <initializer_list>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

/// The kernel clears most of the SVE registers in a system call. This keeps them.
extern "C" [[gnu::visibility("hidden")]] long tallySyscall(long A, long B, long C, long D, long E,
                                                           long F, long Number);
extern "C" [[gnu::visibility("hidden")]] void tallyCallOnStack(void *Argument, void (*Work)(void *),
                                                               void *Top);
/// Programs put their own function in the place of getauxval, but not of this name.
extern "C" unsigned long __getauxval(unsigned long);

// Without vector registers the compiler clears and copies records by calling these, and libc's
// versions would use those registers.
#ifndef __ARM_NEON
asm("memset = tallyMemset\n\tmemcpy = tallyMemcpy");
#endif

namespace tally::rt {

constexpr size_t LargestPageSize = 65536;
inline uint64_t pageSize() { return __getauxval(AT_PAGESZ); }
constexpr unsigned AddressBits = 48;

constexpr uint32_t JumpRelocation = R_AARCH64_JUMP_SLOT;
constexpr uint32_t GotRelocation = R_AARCH64_GLOB_DAT;
constexpr uint32_t PointerRelocation = R_AARCH64_ABS64;

constexpr uintptr_t ReachBelowStack = 512;
inline uintptr_t stackPointerIn(const ucontext_t &Context) { return Context.uc_mcontext.sp; }

inline uintptr_t programCounterIn(const ucontext_t &Context) { return Context.uc_mcontext.pc; }

inline bool isKernelsFrame(const char *Frame, const void *Context) {
  return Context == Frame + sizeof(siginfo_t);
}

/// The kernel passes these registers only to a handler that asks for them.
inline ucontext_t *contextBelow(const ucontext_t &Context) {
  uintptr_t Info = stackPointerIn(Context);
  uintptr_t Below = Info + sizeof(siginfo_t);
  return Context.uc_mcontext.regs[1] == Info && Context.uc_mcontext.regs[2] == Below
             ? reinterpret_cast<ucontext_t *>(Below)
             : nullptr;
}

inline void mendHandlerStart(ucontext_t &Context, intptr_t Distance) {
  Context.uc_mcontext.sp += Distance;
  for (int Register : {1, 2, 29})
    Context.uc_mcontext.regs[Register] += Distance;
}

/// Long vector registers lie beyond the context, and one of its records says where.
inline void mendMovedContext(ucontext_t &Context, intptr_t Distance) {
  for (auto *Next = reinterpret_cast<char *>(Context.uc_mcontext.__reserved);;) {
    auto &Record = *reinterpret_cast<extra_context *>(Next);
    if (Record.head.magic == EXTRA_MAGIC)
      Record.datap += Distance;
    if (Record.head.magic == 0 || Record.head.magic == EXTRA_MAGIC)
      return;
    Next += Record.head.size;
  }
}

inline uint64_t *addressRegisterIn(ucontext_t &Context) {
  constexpr unsigned StackPointer = 31;
  unsigned Base = *reinterpret_cast<const uint32_t *>(programCounterIn(Context)) >> 5 & 31;
  return Base != StackPointer ? reinterpret_cast<uint64_t *>(&Context.uc_mcontext.regs[Base])
                              : nullptr;
}

inline long rawSyscall(long Number, long A = 0, long B = 0, long C = 0, long D = 0, long E = 0,
                       long F = 0) {
  return tallySyscall(A, B, C, D, E, F, Number);
}

inline const void *threadPointer() {
  const void *Pointer = nullptr;
  asm volatile("mrs %0, tpidr_el0" : "=r"(Pointer));
  return Pointer;
}

inline bool hasThreadPointer() { return threadPointer() != nullptr; }

/// Here the variables lie above the pointer, and libc's own record below it.
inline void makeThreadPointer() {
  constexpr long Margin = 16384;
  long Offset = 0;
  asm("adrp %0, :gottprel:" TALLY_ABI_NAME(
          position) "\n\tldr %0, [%0, :gottprel_lo12:" TALLY_ABI_NAME(position) "]"
      : "=r"(Offset));
  // tallySyscall would ask libc about SVE, which cannot be reached yet.
  long Start = 0;
  asm volatile(
      "mov x0, #0\n\tmov x1, %1\n\tmov x2, %2\n\tmov x3, %3\n\tmov x4, #-1\n\tmov x5, #0\n\t"
      "mov x8, %4\n\tsvc #0\n\tmov %0, x0"
      : "=r"(Start)
      : "r"(Offset + (2 * Margin)), "i"(PROT_READ | PROT_WRITE), "i"(MAP_PRIVATE | MAP_ANONYMOUS),
        "i"(SYS_mmap)
      : "x0", "x1", "x2", "x3", "x4", "x5", "x8", "memory");
  if (Start > 0)
    asm volatile("msr tpidr_el0, %0" : : "r"(Start + Margin) : "memory");
}

inline void callOnStack(void *Top, void (*Work)(void *), void *Argument) {
  tallyCallOnStack(Argument, Work, Top);
}

inline bool cycleCounterIsInvariant() { return true; }
/// Any will do: where the timer is faulty, the kernel traps its reads and answers them itself.
constexpr const char *CycleCounterSource = "";

inline void prefetch(const void *Address) { __builtin_prefetch(Address); }

/// The processor has no name for itself, only the numbers that /proc/cpuinfo shows.
inline void readProcessorName(char (&Name)[48]) {
  uint64_t Id = 0;
  if ((__getauxval(AT_HWCAP) & HWCAP_CPUID) != 0)
    asm volatile("mrs %0, midr_el1" : "=r"(Id));
  uint64_t Digits = (Id >> 24 & 0xff) << 12 | (Id >> 4 & 0xfff);
  const char *Shape = Id != 0 ? "AArch64 implementer 0x## part 0x###" : "AArch64";
  unsigned Shift = 20;
  char *To = Name;
  for (; *Shape != 0; ++Shape)
    *To++ = *Shape != '#' ? *Shape : "0123456789abcdef"[Digits >> (Shift -= 4) & 15];
  *To = 0;
}

inline void orderStores() { asm volatile("dmb ishst" : : : "memory"); }

// No instruction is atomic for signal handlers alone.

template <typename Number> void addLocally(Number &Sum, Number Amount) {
  static_assert(sizeof(Number) == 8);
  __atomic_fetch_add(&Sum, Amount, __ATOMIC_RELAXED);
}

inline uint64_t fetchAddLocally(uint64_t &Sum, uint64_t Amount) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  uint64_t Old = __atomic_fetch_add(&Sum, Amount, __ATOMIC_RELAXED);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return Old;
}

inline bool replaceLocally(uint64_t &Value, uint64_t Expected, uint64_t Desired) {
  return __atomic_compare_exchange_n(&Value, &Expected, Desired, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

template <typename Number, typename Callable> void computeQuietly(Number Input, Callable Work) {
  constexpr uint64_t Traps = 0x9f00;
  uint64_t Control = 0;
  uint64_t Status = 0;
  asm volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(Control), "=r"(Status));
  if ((Control & Traps) != 0)
    asm volatile("msr fpcr, %0" : : "r"(Control & ~Traps));
  asm volatile("" : "+w"(Input) : : "memory");
  Work(Input);
  asm volatile("msr fpsr, %0" : : "r"(Status) : "memory");
  if ((Control & Traps) != 0)
    asm volatile("msr fpcr, %0" : : "r"(Control));
}

} // namespace tally::rt

#endif
