// The probes for x86-64. See assembly.h, and rt/calls/hooks_x86_64.S for the hooks' registers.

#include "pass/assembly.h"
#include "rt/format/probes.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"

namespace tally {
namespace {

using layout::Slot;
using layout::TargetCache;
using std::string;
using std::to_string;

string findPosition(const string &Register) {
  return assemblyForX86().findOffset(TALLY_ABI_NAME(position), Register);
}

string movePosition(const ProbedFunction &F, const string &To, const string &Offset,
                    const string &Scratch) {
  if (F.KeepsOffset)
    return "movq " + To + ", %fs:(" + Offset + ")\n";
  return findPosition(Scratch) + "movq " + To + ", %fs:(" + Scratch + ")\n";
}

/// A byte longer than a call of a hook, and one jump quicker.
string callDirectly(const string &Symbol) { return "callq *" + Symbol + "@GOTPCREL(%rip)"; }

// The first bytes of instructions that may end in any five, and do no harm if the register is free.
constexpr const char *InNop = "0x0f, 0x1f, 0x84";
constexpr const char *InSubtractionFromR8d = "0x41, 0x81";
constexpr const char *InSubtractionFromEax = "0x81";

/// A conditional call that takes no branch unless it calls. The call is the last five bytes of
/// another instruction, and the branch goes into the middle of that. So it is short, and stays
/// where the function's unwind tables describe it. It is for calls that are seldom made: where one
/// starts a cache line, a Zen 3 that goes both ways in turn loses a fifth of its speed.
string callIf(const string &Condition, unsigned HookOperand, const char *Cover) {
  return "j" + Condition + " 1f\n.byte " + Cover + "\n1: .byte 0xe8\n.long ${" +
         to_string(HookOperand) + ":c} - . - 4\n";
}

/// Reads only the top byte of the counter, which makes the instruction shorter.
string testSign(const string &Base, int64_t Offset) {
  return "cmpb $$0, " + to_string(Offset + 7) + "(" + Base + ")\n";
}

string findSlot(const string &Slots, size_t Offset) {
  return "leaq " + to_string(Offset) + "(" + Slots + "), %r11\n";
}

/// From the target in r10 to its edge's slot in r11. It leaves the site's slot in rax for the
/// routine.
string findEdge(const string &Slots, size_t Offset, unsigned RoutineOperand) {
  return "leaq " + to_string(Offset) + "(" + Slots + "), %rax\nmovslq " +
         to_string(offsetof(Slot, ToBusiest)) + "(%rax), %r11\naddq %rax, %r11\ncmpq %r10, -" +
         to_string(TargetBelowSlot) + "(%r11)\n" + "je 1f\ncallq ${" + to_string(RoutineOperand) +
         ":c}\n1:\n";
}

class X86 final : public Assembly {
  unsigned threadSegment() const override { return 257; }
  bool signIsFlag() const override { return true; }
  const char *flags() const override { return ",~{flags}"; }

  /// Initial-exec even in a program, since its objects may yet be linked into a shared library.
  string findOffset(const string &Symbol, const string &Register) const override {
    return "movq " + Symbol + "@gottpoff(%rip), " + Register + "\n";
  }

  string jumpTo(const string &Symbol) const override {
    return "jmpq *" + Symbol + "@GOTPCREL(%rip)";
  }

  Snippet copy() const override { return {"movq $1, $0", "=r,r"}; }

  Snippet readPosition() const override {
    return {findPosition("$0") + "movq %fs:($0), $1", "=r,=r"};
  }
  Snippet writePosition(const ProbedFunction &F) const override {
    return {movePosition(F, "$1", "$2", "$0"), "=&r,r" + offsetInput(F)};
  }

  Snippet enter() const override {
    return {"leaq ${3:c}(%rip), %rax\n" + callDirectly(TALLY_ABI_NAME(enter)),
            "={r11},={r10},0,i,~{rax}"};
  }
  Snippet leave() const override {
    return {callDirectly(TALLY_ABI_NAME(leave)), "={r11},0,~{r10}"};
  }

  Snippet testAndEnter(uint32_t Key) const override {
    return {findPosition("%r11") + "movq %fs:(%r11), %r11\nleaq ${2:c}(%rip), %rax\nmovq " +
                to_string(offsetof(Slot, Callee)) + "(%r11), %r10\ncmpl $$" + to_string(Key) +
                ", " + to_string(offsetof(Slot, Key)) + "(%r11)\n" + callIf("ne", 3, InNop),
            "={r11},={r10},i,i,~{rax}"};
  }
  Snippet testAndLeave() const override {
    return {"testb $$" + to_string(layout::ReturnRestores) + ", %r11b\njz 1f\n" +
                callDirectly(TALLY_ABI_NAME(leave)) + "\n1:",
            "={r11},0,~{r10}"};
  }

  Snippet beforeCall(const ProbedFunction &F, size_t Offset) const override {
    return {findSlot("$0", Offset) + "decq (%r11)\n" + callIf("s", 1, InSubtractionFromEax) +
                movePosition(F, "%r11", "$2", "%rax"),
            "r,i" + offsetInput(F) + ",~{rax},~{r11}"};
  }
  Snippet beforeCallTo(const ProbedFunction &F, size_t Offset) const override {
    return {findEdge("$3", Offset, 5) + "decq (%r11)\n" + callIf("s", 6, InSubtractionFromEax) +
                movePosition(F, "%r11", "$7", "$1"),
            "=&{r11},=&{rax},={r10},r,2,i,i" + offsetInput(F)};
  }
  Snippet afterCall(const ProbedFunction &F, size_t Offset) const override {
    return {movePosition(F, "$0", "$3", "%r11") + testSign("$1", static_cast<int64_t>(Offset)) +
                callIf("s", 2, InSubtractionFromR8d),
            "r,r,i" + offsetInput(F) + ",~{r8},~{r11}"};
  }
  Snippet afterCallBySign(const ProbedFunction &F) const override {
    return {movePosition(F, "$0", "$3", "%r11") + "testq $1, $1\n" +
                callIf("s", 2, InSubtractionFromR8d),
            "r,r,i" + offsetInput(F) + ",~{r8},~{r11}"};
  }

  Snippet count(const ProbedFunction & /*unused*/, size_t Offset) const override {
    return {findSlot("$2", Offset) + "decq (%r11)", "={r11},={@ccs},r"};
  }
  Snippet countCallTo(const ProbedFunction & /*unused*/, size_t Offset) const override {
    return {findEdge("$4", Offset, 6) + "decq (%r11)", "=&{r11},={@ccs},=&{rax},={r10},r,3,i"};
  }
  Snippet beforeTimedCall() const override { return {"callq ${2:c}", "={r11},0,i"}; }

  string findAnyEdge() const override {
    auto Field = [](size_t At) { return "-" + to_string(sizeof(TargetCache) - At) + "(%r11)"; };
    return "movl " + to_string(offsetof(Slot, ToCache)) +
           "(%rax), %r11d\naddq %rax, %r11\ncmpq %rax, %r11\nje 2f\nmovl " +
           Field(offsetof(TargetCache, Multiplier)) +
           ", %eax\nimulq %r10, %rax\nshrq $$32, %rax\nandl " + Field(offsetof(TargetCache, Mask)) +
           ", %eax\nmovq (%r11,%rax), %rax\ncmpq %r10, -" + to_string(TargetBelowSlot) +
           "(%r11,%rax)\njne 1f\naddq %rax, %r11\nretq\n1: movq " +
           Field(offsetof(TargetCache, Site)) + ", %r11\n2: " + jumpTo(TALLY_ABI_NAME(find));
  }
  string beforeAnyCall() const override {
    return "decq (%r11)\njs 1f\n" + movePosition({}, "%r11", "", "%r10") +
           "retq\n1: " + jumpTo(TALLY_ABI_NAME(call));
  }
  string afterAnyCall() const override {
    return "movl " + to_string(offsetof(Slot, Index)) + "(%r11), %r10d\nimulq $$-" +
           to_string(sizeof(Slot)) + ", %r10, %r10\ncmpq $$0, (%r11)\nleaq (%r11,%r10), %r11\n" +
           movePosition({}, "%r11", "", "%r10") +
           "js 1f\nretq\n1: " + jumpTo(TALLY_ABI_NAME(return));
  }
  string betweenAnyCalls() const override {
    return testSign("%r11", -static_cast<int64_t>(sizeof(Slot))) + "js 2f\n" + beforeAnyCall() +
           "\n2: " + jumpTo(TALLY_ABI_NAME(next));
  }
  string afterTimedCall() const override {
    return movePosition({}, "%r11", "", "%r10") + jumpTo(TALLY_ABI_NAME(return));
  }
  Snippet passSlot(size_t Offset, bool NeedsScratch) const override {
    return {findSlot("$0", Offset) + "callq ${1:c}",
            NeedsScratch ? "r,i,~{r10},~{r11}" : "r,i,~{r11}"};
  }
  Snippet passSlotAndTarget(size_t Offset) const override {
    return {findSlot("$0", Offset) + "callq ${1:c}", "r,i,{r10},~{r11}"};
  }
  Snippet resume() const override { return {"movq $0, %r11\ncallq ${1:c}", "r,i,~{r11}"}; }

  /// LLVM writes `movabsq $procedure, %r11; movabsq $frame, %r10; jmpq *%r11`. Each comparison
  /// shows that the code goes on as far as the next one reads.
  Snippet passTrampoline() const override {
    return {"cmpb $$0x49, ($0)\njne 1f\ncmpb $$0xbb, 1($0)\njne 1f\n"
            "cmpw $$0xba49, 10($0)\njne 1f\nmovq 2($0), $0\n1:",
            "=r,0"};
  }

  /// Both a call and a system call change r11, so an author who names it has thought of the rest.
  string undeclaredChangesOf(const Snippet &Own) const override {
    static const llvm::Regex Calls("(^|[^[:alnum:]_.])(syscall|callq?)($|[^[:alnum:]_])",
                                   llvm::Regex::IgnoreCase);
    if (Own.Constraints.find("{r11") != string::npos || !Calls.match(Own.Code))
      return {};
    return "~{rax},~{rcx},~{rdx},~{rsi},~{rdi},~{r8},~{r9},~{r10},~{r11}";
  }
};

} // namespace

const Assembly &assemblyForX86() {
  static const X86 Only;
  return Only;
}

} // namespace tally
