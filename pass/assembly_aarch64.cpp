// The probes for AArch64. See assembly.h, and rt/calls/hooks_aarch64.S for the hooks' registers.
//
// Hooks take their arguments in x14 and x15, since a linker's veneer may change x16 and x17 on the
// way. Those two are the probes' scratch registers.

#include "pass/assembly.h"
#include "rt/format/probes.h"

#include <algorithm>

namespace tally {
namespace {

using layout::Slot;
using layout::TargetCache;
using std::string;
using std::to_string;

string withCall(const string &Constraints) { return Constraints + ",~{x16},~{x17},~{lr}"; }

string findPosition(const string &Register) {
  return assemblyForAArch64().findOffset(TALLY_ABI_NAME(position), Register);
}

/// The thread pointer is never kept, as a fiber could take it to another thread.
string movePosition(const ProbedFunction &F, const string &To, const string &Offset) {
  return (F.KeepsOffset ? "" : findPosition("x17")) + "mrs x16, tpidr_el0\nstr " + To + ", [x16, " +
         (F.KeepsOffset ? Offset : "x17") + "]\n";
}

string findHook(const string &Symbol) {
  return "adrp x16, :got:" + Symbol + "\nldr x16, [x16, :got_lo12:" + Symbol + "]\n";
}

string callDirectly(const string &Symbol) { return findHook(Symbol) + "blr x16"; }

/// Skip is a conditional branch, up to its target.
string callUnless(const string &Skip, const string &Hook) {
  return Skip + " 1f\nbl " + Hook + "\n1:\n";
}

/// An addition takes twelve bits, which may be shifted by twelve.
string findSlot(string Slots, size_t Offset) {
  constexpr size_t Largest = 0xfff;
  string Code;
  for (; Offset > Largest; Slots = "x15") {
    size_t Part = std::min(Offset >> 12, Largest);
    Code += "add x15, " + Slots + ", #" + to_string(Part) + ", lsl #12\n";
    Offset -= Part << 12;
  }
  return Code + "add x15, " + Slots + ", #" + to_string(Offset) + "\n";
}

/// Sets x17, and may change x15.
string readCounter(const string &Slots, size_t Offset) {
  constexpr size_t LargestInLoad = 32760;
  return Offset <= LargestInLoad ? "ldr x17, [" + Slots + ", #" + to_string(Offset) + "]\n"
                                 : findSlot(Slots, Offset) + "ldr x17, [x15]\n";
}

/// Takes one off the counter at x15, and leaves the result in x17. It is atomic because a signal
/// handler may count in the same slot: past the memory limit, all paths share their nodes.
string countDown(const ProbedFunction &F) {
  if (("," + F.Features + ",").find(",+lse,") != string::npos)
    return "mov x17, #-1\nldadd x17, x17, [x15]\nsub x17, x17, #1\n";
  return "1: ldxr x17, [x15]\nsub x17, x17, #1\nstxr w16, x17, [x15]\ncbnz w16, 1b\n";
}

string callIfNegative(const string &Hook) { return callUnless("tbz x17, #63,", Hook); }

/// From the target in x14 to its edge's slot in x15.
string findEdge(const string &Slots, size_t Offset, const string &Routine) {
  return findSlot(Slots, Offset) + "ldrsw x17, [x15, #" + to_string(offsetof(Slot, ToBusiest)) +
         "]\nadd x15, x15, x17\nldur x16, [x15, #-" + to_string(TargetBelowSlot) +
         "]\ncmp x16, x14\nb.eq 1f\nsub x15, x15, x17\nbl " + Routine + "\n1:\n";
}

class AArch64 final : public Assembly {
  unsigned threadSegment() const override { return 0; }
  bool signIsFlag() const override { return false; }
  const char *flags() const override { return ",~{cc}"; }

  string findOffset(const string &Symbol, const string &Register) const override {
    return "adrp " + Register + ", :gottprel:" + Symbol + "\nldr " + Register + ", [" + Register +
           ", :gottprel_lo12:" + Symbol + "]\n";
  }

  string jumpTo(const string &Symbol) const override {
    return LandingPad + findHook(Symbol) + "br x16";
  }

  Snippet copy() const override { return {"mov $0, $1", "=r,r"}; }

  Snippet readPosition() const override {
    return {findPosition("$0") + "mrs $1, tpidr_el0\nldr $1, [$1, $0]", "=r,=r"};
  }
  Snippet writePosition(const ProbedFunction &F) const override {
    return {movePosition(F, "$1", "$2"), "=&{x16},r" + offsetInput(F) + ",~{x17}"};
  }

  Snippet enter() const override {
    return {callDirectly(TALLY_ABI_NAME(enter)), withCall("={x15},={x14},0,{x14}")};
  }
  Snippet leave() const override {
    return {callDirectly(TALLY_ABI_NAME(leave)), withCall("={x15},0")};
  }

  Snippet testAndEnter(uint32_t Key) const override {
    return {findPosition("x17") + "mrs x16, tpidr_el0\nldr x15, [x16, x17]\nldr x14, [x15, #" +
                to_string(offsetof(Slot, Callee)) + "]\nldr w16, [x15, #" +
                to_string(offsetof(Slot, Key)) + "]\nmov w17, #" + to_string(Key & 0xffff) +
                "\nmovk w17, #" + to_string(Key >> 16) +
                ", lsl #16\ncmp w16, w17\nb.eq 1f\nmov x14, $2\nbl $3\n1:",
            withCall("=&{x15},=&{x14},r,i")};
  }
  Snippet testAndLeave() const override {
    static_assert(layout::ReturnRestores == 1);
    return {"tbz x15, #0, 1f\n" + callDirectly(TALLY_ABI_NAME(leave)) + "\n1:",
            withCall("={x15},0")};
  }

  Snippet beforeCall(const ProbedFunction &F, size_t Offset) const override {
    return {findSlot("$0", Offset) + countDown(F) + callIfNegative("$1") +
                movePosition(F, "x15", "$2"),
            withCall("r,i" + offsetInput(F) + ",~{x15}")};
  }
  Snippet beforeCallTo(const ProbedFunction &F, size_t Offset) const override {
    return {findEdge("$3", Offset, "$5") + countDown(F) + callIfNegative("$6") +
                movePosition(F, "x15", "$7"),
            "=&{x15},=&{x16},={x14},r,2,i,i" + offsetInput(F) + ",~{x17},~{lr}"};
  }
  Snippet afterCall(const ProbedFunction &F, size_t Offset) const override {
    return {movePosition(F, "$0", "$3") + readCounter("$1", Offset) + callIfNegative("$2"),
            withCall("r,r,i" + offsetInput(F) + ",~{x15}")};
  }
  Snippet afterCallBySign(const ProbedFunction &F) const override {
    return {movePosition(F, "$0", "$3") + callUnless("tbz $1, #63,", "$2"),
            withCall("r,r,i" + offsetInput(F) + ",~{x15}")};
  }

  Snippet count(const ProbedFunction &F, size_t Offset) const override {
    return {findSlot("$2", Offset) + countDown(F), "={x15},={x17},r,~{x16}"};
  }
  Snippet countCallTo(const ProbedFunction &F, size_t Offset) const override {
    return {findEdge("$4", Offset, "$6") + countDown(F),
            "=&{x15},=&{x17},=&{x16},={x14},r,3,i,~{lr}"};
  }
  Snippet beforeTimedCall() const override { return {"bl $2", withCall("={x15},0,i")}; }

  string findAnyEdge() const override {
    static_assert(offsetof(TargetCache, Multiplier) == offsetof(TargetCache, Mask) + 4);
    auto Field = [](size_t At) { return "[x15, #-" + to_string(sizeof(TargetCache) - At) + "]\n"; };
    return LandingPad + ("ldr w16, [x15, #" + to_string(offsetof(Slot, ToCache))) +
           "]\ncbz w16, 2f\nadd x15, x15, x16\nldp w17, w16, " +
           Field(offsetof(TargetCache, Mask)) +
           "mul x16, x16, x14\nand x16, x17, x16, lsr #32\nldr x16, [x15, x16]\n" +
           "add x16, x15, x16\nldur x17, [x16, #-" + to_string(TargetBelowSlot) +
           "]\ncmp x17, x14\nb.ne 1f\nmov x15, x16\nret\n1: ldur x15, " +
           Field(offsetof(TargetCache, Site)) + "2: " + jumpTo(TALLY_ABI_NAME(find));
  }
  string beforeAnyCall() const override {
    return LandingPad + countDown({}) + "tbnz x17, #63, 2f\n" + movePosition({}, "x15", "") +
           "ret\n2: " + jumpTo(TALLY_ABI_NAME(call));
  }
  string betweenAnyCalls() const override {
    return LandingPad + ("ldur x17, [x15, #-" + to_string(sizeof(Slot))) +
           "]\ntbnz x17, #63, 3f\n" + beforeAnyCall() + "\n3: " + jumpTo(TALLY_ABI_NAME(next));
  }
  string afterAnyCall() const override {
    return LandingPad + ("ldr w16, [x15, #" + to_string(offsetof(Slot, Index))) + "]\nmov w17, #" +
           to_string(sizeof(Slot)) + "\numsubl x16, w16, w17, x15\nldr x17, [x15]\ncmp x17, #0\n" +
           "mov x15, x16\n" + movePosition({}, "x15", "") +
           "b.lt 1f\nret\n1: " + jumpTo(TALLY_ABI_NAME(return));
  }
  string afterTimedCall() const override {
    return LandingPad + movePosition({}, "x15", "") + jumpTo(TALLY_ABI_NAME(return));
  }
  Snippet passSlot(size_t Offset, bool /*NeedsScratch*/) const override {
    return {findSlot("$0", Offset) + "bl $1", withCall("r,i,~{x15}")};
  }
  Snippet passSlotAndTarget(size_t Offset) const override {
    return {findSlot("$0", Offset) + "bl $1", withCall("r,i,{x14},~{x15}")};
  }
  Snippet resume() const override { return {"mov x15, $0\nbl $1", withCall("r,i,~{x15}")}; }
};

} // namespace

const Assembly &assemblyForAArch64() {
  static const AArch64 Only;
  return Only;
}

} // namespace tally
