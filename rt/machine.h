// What the runtime needs from the processor, apart from the hooks' entries in hooks_x86_64.S.

#ifndef TALLY_RT_MACHINE_H
#define TALLY_RT_MACHINE_H

#include <cpuid.h>
#include <cstdint>

extern "C" [[gnu::visibility("hidden")]] void tallyCallWithVectorsSaved(void (*Work)(void *),
                                                                        void *Argument);

/// Returns the new thread's id, or the negated error number. The thread ends when Work returns.
extern "C" [[gnu::visibility("hidden")]] long
tallyStartThread(long Flags, void *StackTop, int32_t *Tid, void (*Work)(), void *ThreadBlock);

/// Runs the instructions of one call's probes Times times, on Slots, without the call.
extern "C" [[gnu::visibility("hidden")]] void tallyRehearseProbes(void *Slots, long Times);

namespace tally::rt {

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

/// Top is 16-byte aligned. Of the registers that a callee must keep, one holds the old stack.
inline void callOnStack(void *Top, void (*Work)(void *), void *Argument) {
  asm volatile("movq %%rsp, %%rbx\n\tmovq %%rdx, %%rsp\n\tcall *%%rsi\n\tmovq %%rbx, %%rsp"
               : "+D"(Argument), "+S"(Work), "+d"(Top)
               :
               : "rax", "rbx", "rcx", "r8", "r9", "r10", "r11", "cc", "memory");
}

inline uint64_t readCycleCounter() { return __builtin_ia32_rdtsc(); }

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

} // namespace tally::rt

#endif
