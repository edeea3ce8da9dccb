// What unwinding needs to know of the processor. Registers have their DWARF numbers.

#ifndef TALLY_RT_SAMPLES_UNWIND_REGISTERS_H
#define TALLY_RT_SAMPLES_UNWIND_REGISTERS_H

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <ucontext.h>

namespace tally::rt::cpu {

struct FrameAddresses {
  uintptr_t Pc;
  uintptr_t Sp;
  uintptr_t Fp;
};

#ifdef __x86_64__

constexpr unsigned RegisterCount = 17;
constexpr unsigned StackPointer = 7;
constexpr unsigned FramePointer = 6;
/// The column of the return address, and the register that holds the program counter.
constexpr unsigned ReturnAddress = 16;
constexpr unsigned ProgramCounter = 16;
/// rbx, rbp and r12 to r15 keep their values across a call.
constexpr uint64_t KeptByCalls = 0xf048;
/// What a call puts on the stack.
constexpr int32_t PushedByCall = 8;
constexpr unsigned MostSavedRegisters = 8;

/// Where a ucontext_t holds the register.
inline size_t placeInContext(unsigned Register) {
  static constexpr uint8_t Places[RegisterCount] = {
      REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
      REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  return offsetof(ucontext_t, uc_mcontext.gregs) + (Places[Register] * sizeof(greg_t));
}

/// The two instructions to which a signal handler returns: mov $15, %rax; syscall.
constexpr std::string_view SignalReturnCode{"\x48\xc7\xc0\x0f\0\0\0\x0f\x05", 9};
constexpr size_t SignalReturnFirstSize = 7;
/// How far above the stack pointer the interrupted context lies while they run.
constexpr size_t ContextAboveStack = 0;

/// Whether the code is what is left to run of a PLT entry, which leaves the stack alone.
inline bool isRestOfStub(const uint8_t *Code) {
  if (Code[0] == 0xf3 && Code[1] == 0x0f && Code[2] == 0x1e && Code[3] == 0xfa) // endbr64
    Code += 4;
  if (Code[0] == 0x41 && Code[1] == 0xbb) // mov $index, %r11d
    Code += 6;
  if (Code[0] == 0xf2) // bnd
    ++Code;
  return Code[0] == 0xff && Code[1] == 0x25; // jmp *slot(%rip)
}

inline uintptr_t withoutSignature(uintptr_t Address) { return Address; }

/// Those of the calling function, as if it had made a call that returns to Pc.
[[gnu::always_inline]] inline FrameAddresses here() {
  FrameAddresses Now;
  asm volatile("lea 0(%%rip), %0\n\tmov %%rsp, %1\n\tmov %%rbp, %2"
               : "=a"(Now.Pc), "=c"(Now.Sp), "=d"(Now.Fp));
  return Now;
}

/// Where the instruction that ends at Return goes if it is a direct call, or else 0. Code holds the
/// eight bytes before Return.
constexpr uintptr_t targetOfCall(uint64_t Code, uintptr_t Return) {
  return (Code >> 24 & 0xff) == 0xe8 ? Return + static_cast<int32_t>(Code >> 32) : 0;
}

#else

constexpr unsigned RegisterCount = 33;
constexpr unsigned StackPointer = 31;
constexpr unsigned FramePointer = 29;
constexpr unsigned ReturnAddress = 30;
constexpr unsigned ProgramCounter = 32;
/// x19 to x29.
constexpr uint64_t KeptByCalls = 0x3ff80000;
constexpr int32_t PushedByCall = 0;
constexpr unsigned MostSavedRegisters = 12;

/// x0 to x30, sp and pc follow each other.
inline size_t placeInContext(unsigned Register) {
  return offsetof(ucontext_t, uc_mcontext.regs) + (Register * sizeof(uint64_t));
}

/// mov x8, #139; svc #0
constexpr std::string_view SignalReturnCode{"\x68\x11\x80\xd2\x01\0\0\xd4", 8};
constexpr size_t SignalReturnFirstSize = 4;
constexpr size_t ContextAboveStack = sizeof(siginfo_t);

/// An entry sets x16 and x17, maybe among hints such as bti, and ends in `br x17`.
inline bool isRestOfStub(const uint8_t *Code) {
  for (size_t At = 0; At < 24; At += 4) {
    uint32_t Word = 0;
    __builtin_memcpy(&Word, Code + At, sizeof(Word));
    if (Word == 0xd61f0220)
      return true;
    bool IsKnown = (Word & 0x9f00001f) == 0x90000010 || // adrp x16
                   (Word & 0xffc003ff) == 0xf9400211 || // ldr x17, [x16, ...]
                   (Word & 0xffc003ff) == 0x91000210 || // add x16, x16, ...
                   (Word & 0xfffff01f) == 0xd503201f;
    if (!IsKnown)
      break;
  }
  return false;
}

/// The instruction is xpaclri, which does nothing on a processor without pointer authentication.
inline uintptr_t withoutSignature(uintptr_t Address) {
  asm("mov x30, %0\n\thint #7\n\tmov %0, x30" : "+r"(Address) : : "x30");
  return Address;
}

/// Claiming x30 makes the function save its return address first.
[[gnu::always_inline]] inline FrameAddresses here() {
  FrameAddresses Now;
  asm volatile("mov %2, x29\n\tmov %1, sp\n\tadr %0, ."
               : "=r"(Now.Pc), "=r"(Now.Sp), "=r"(Now.Fp)
               :
               : "x30");
  return Now;
}

/// The instruction is bl, whose low 26 bits count words.
constexpr uintptr_t targetOfCall(uint64_t Code, uintptr_t Return) {
  auto Words = static_cast<int32_t>(Code >> 32 << 6) >> 6;
  return Code >> 58 == 0x25 ? Return - 4 + (4 * static_cast<intptr_t>(Words)) : 0;
}

#endif

/// isRestOfStub() looks at no more bytes than this.
constexpr size_t LongestStub = 24;

/// The registers of one frame, of which some may be unknown.
class Registers {
public:
  bool get(uint64_t Register, uint64_t &Into) const {
    if (Register >= RegisterCount || (Known >> Register & 1) == 0)
      return false;
    Into = Values[Register];
    return true;
  }
  void set(unsigned Register, uint64_t Value) {
    Values[Register] = Value;
    Known |= uint64_t{1} << Register;
  }
  void keepOnly(uint64_t Mask) { Known &= Mask; }

private:
  uint64_t Known = 0;
  uint64_t Values[RegisterCount];
};

} // namespace tally::rt::cpu

#endif
