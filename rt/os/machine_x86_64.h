// See machine.h.

#ifndef TALLY_RT_OS_MACHINE_X86_64_H
#define TALLY_RT_OS_MACHINE_X86_64_H

#include "rt/format/probes.h"

#include <asm/prctl.h>
#include <cpuid.h>
#include <cstddef>
#include <cstdint>
#include <elf.h>
#include <initializer_list>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

namespace tally::rt {

constexpr size_t LargestPageSize = 4096;
inline uint64_t pageSize() { return LargestPageSize; }
/// Of the addresses that the kernel hands out unless it is asked for higher ones.
constexpr unsigned AddressBits = 47;

// The dynamic relocations that hold a function's address.
constexpr uint32_t JumpRelocation = R_X86_64_JUMP_SLOT;
constexpr uint32_t GotRelocation = R_X86_64_GLOB_DAT;
constexpr uint32_t PointerRelocation = R_X86_64_64;

/// How far below the stack pointer a function may write.
constexpr uintptr_t ReachBelowStack = 256;
inline uintptr_t stackPointerIn(const ucontext_t &Context) {
  return static_cast<uintptr_t>(Context.uc_mcontext.gregs[REG_RSP]);
}

inline uintptr_t programCounterIn(const ucontext_t &Context) {
  return static_cast<uintptr_t>(Context.uc_mcontext.gregs[REG_RIP]);
}

/// Whether a handler that starts with its stack pointer at Frame was started by the kernel.
inline bool isKernelsFrame(const char *Frame, const void *Context) {
  return Context == Frame + sizeof(uintptr_t);
}

/// If the kernel was just starting another signal's handler, what that signal has interrupted.
inline ucontext_t *contextBelow(const ucontext_t &Context) {
  constexpr uintptr_t KernelsContextSize = offsetof(ucontext_t, uc_sigmask) + sizeof(uint64_t);
  const greg_t *Registers = Context.uc_mcontext.gregs;
  uintptr_t Below = stackPointerIn(Context) + sizeof(uintptr_t);
  return static_cast<uintptr_t>(Registers[REG_RDX]) == Below &&
                 static_cast<uintptr_t>(Registers[REG_RSI]) == Below + KernelsContextSize
             ? reinterpret_cast<ucontext_t *>(Below)
             : nullptr;
}

/// Such a context then points into the other's frame. This is for when that has moved.
inline void mendHandlerStart(ucontext_t &Context, intptr_t Distance) {
  for (int Register : {REG_RSP, REG_RSI, REG_RDX})
    Context.uc_mcontext.gregs[Register] += Distance;
}

/// A signal's frame points into itself. This is for a copy that lies Distance bytes further on.
inline void mendMovedContext(ucontext_t &Context, intptr_t Distance) {
  if (fpregset_t &Vectors = Context.uc_mcontext.fpregs)
    Vectors = reinterpret_cast<fpregset_t>(reinterpret_cast<char *>(Vectors) + Distance);
}

/// The saved register that the interrupted load or store takes its address from, or null. It knows
/// the integer and SSE instructions that the runtime is compiled to.
inline uint64_t *addressRegisterIn(ucontext_t &Context) {
  static constexpr uint8_t Registers[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                          REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                          REG_R12, REG_R13, REG_R14, REG_R15};
  const auto *Code = reinterpret_cast<const uint8_t *>(programCounterIn(Context));
  while (*Code == 0x66 || *Code == 0xf0 || *Code == 0xf2 || *Code == 0xf3)
    ++Code;
  unsigned Extension = (*Code & 0xf0) == 0x40 ? (*Code++ & 1) * 8 : 0;
  Code += *Code == 0x0f ? 2 : 1;
  unsigned Mode = Code[0] >> 6;
  unsigned Base = (Code[0] & 7) == 4 ? Code[1] & 7 : Code[0] & 7;
  bool HasBase = Mode != 3 && (Mode != 0 || Base != 5) && Base + Extension != 4;
  return HasBase
             ? reinterpret_cast<uint64_t *>(&Context.uc_mcontext.gregs[Registers[Base + Extension]])
             : nullptr;
}

/// Returns the negated error number on failure. It leaves errno alone, is no cancellation point,
/// and cannot land in a probed or intercepted function.
inline long rawSyscall(long Number, long A = 0, long B = 0, long C = 0, long D = 0, long E = 0,
                       long F = 0) {
  asm volatile("movq %4, %%r10\n\tmovq %5, %%r8\n\tmovq %6, %%r9\n\tsyscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "rme"(D), "rme"(E), "rme"(F)
               : "rcx", "r8", "r9", "r10", "r11", "memory");
  return Number;
}

inline const void *threadPointer() {
  const void *Pointer = nullptr;
  asm volatile("movq %%fs:0, %0" : "=r"(Pointer));
  return Pointer;
}

/// A static program has none while its ifunc resolvers run.
inline bool hasThreadPointer() {
  uintptr_t Pointer = 1;
  rawSyscall(SYS_arch_prctl, ARCH_GET_FS, reinterpret_cast<long>(&Pointer));
  return Pointer != 0;
}

/// Gives the thread zeroed storage, until libc replaces it.
inline void makeThreadPointer() {
  constexpr long Margin = 16384; // for the runtime's other variables, and for libc's above
  long Offset = 0;
  asm("movq " TALLY_ABI_NAME(position) "@gottpoff(%%rip), %0" : "=r"(Offset));
  long Size = ((2 * Margin) - Offset) & ~63L;
  long Start =
      rawSyscall(SYS_mmap, 0, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (long Pointer = Start + Size - Margin; Start > 0) {
    *reinterpret_cast<long *>(Pointer) = Pointer;
    rawSyscall(SYS_arch_prctl, ARCH_SET_FS, Pointer);
  }
}

/// Top is 16-byte aligned. Of the registers that a callee must keep, one holds the old stack.
inline void callOnStack(void *Top, void (*Work)(void *), void *Argument) {
  asm volatile("movq %%rsp, %%rbx\n\tmovq %%rdx, %%rsp\n\tcall *%%rsi\n\tmovq %%rbx, %%rsp"
               : "+D"(Argument), "+S"(Work), "+d"(Top)
               :
               : "rax", "rbx", "rcx", "r8", "r9", "r10", "r11", "cc", "memory");
}

inline void prefetch(const void *Address) { asm volatile("prefetcht0 %a0" : : "p"(Address)); }

inline bool cycleCounterIsInvariant() {
  constexpr unsigned PowerManagementLeaf = 0x80000007;
  unsigned A = 0;
  unsigned B = 0;
  unsigned C = 0;
  unsigned D = 0;
  __cpuid(PowerManagementLeaf, A, B, C, D);
  return (D & (1U << 8)) != 0;
}

/// Among the kernel's clock sources for as long as it trusts the counter.
constexpr const char *CycleCounterSource = "tsc";

/// It may be padded with spaces, and need not end in a zero.
inline void readProcessorName(char (&Name)[48]) {
  constexpr unsigned FirstBrandLeaf = 0x80000002;
  unsigned Brand[3][4];
  for (unsigned I = 0; I < 3; ++I)
    __cpuid(FirstBrandLeaf + I, Brand[I][0], Brand[I][1], Brand[I][2], Brand[I][3]);
  __builtin_memcpy(Name, Brand, sizeof(Name));
}

/// Other threads see the stores before it ahead of those after it. Here they always do.
inline void orderStores() {}

// These are atomic for the thread's own signal handlers, and need no bus lock for that.

template <typename Number> void addLocally(Number &Sum, Number Amount) {
  static_assert(sizeof(Number) == 8);
  asm volatile("addq %1, %0" : "+m"(Sum) : "re"(Amount) : "cc");
}

inline uint64_t fetchAddLocally(uint64_t &Sum, uint64_t Amount) {
  asm volatile("xaddq %0, %1" : "+r"(Amount), "+m"(Sum) : : "cc", "memory");
  return Amount;
}

inline bool replaceLocally(uint64_t &Value, uint64_t Expected, uint64_t Desired) {
  bool Replaced = false;
  asm volatile("cmpxchgq %3, %1" : "=@ccz"(Replaced), "+m"(Value), "+a"(Expected) : "r"(Desired));
  return Replaced;
}

/// Runs Work(Input), whose floating point neither sets off the program's traps nor raises its
/// flags.
template <typename Number, typename Callable> void computeQuietly(Number Input, Callable Work) {
  constexpr uint32_t AllMasked = 0x1f80;
  uint32_t Saved = 0;
  asm volatile("stmxcsr %0" : "=m"(Saved));
  if (uint32_t Masked = Saved | AllMasked; Masked != Saved)
    asm volatile("ldmxcsr %0" : : "m"(Masked));
  asm volatile("" : "+x"(Input) : : "memory");
  Work(Input);
  uint32_t After = 0;
  asm volatile("stmxcsr %0" : "=m"(After) : : "memory");
  if (After != Saved)
    asm volatile("ldmxcsr %0" : : "m"(Saved));
}

} // namespace tally::rt

#endif
