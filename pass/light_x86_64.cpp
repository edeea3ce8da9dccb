// The light probes for x86-64. See light_assembly.h.

#include "pass/light_assembly.h"

namespace tally {
namespace {

using layout::LightSite;
using std::string;
using std::to_string;

enum class Jump : uint8_t { IfNoCarry = 0x73, IfNotEqual = 0x75 };

/// A conditional call that takes no branch unless it calls: the branch goes into the middle of an
/// eight-byte nop, whose last five bytes are the call. All ten bytes are given as data, so that no
/// assembler changes their length.
string callIf(Jump Condition, unsigned HookOperand) {
  return ".short " + to_string(0x300 + static_cast<unsigned>(Condition)) +
         "\n.long 0xe8841f0f, ${" + to_string(HookOperand) + ":c} - . - 4\n";
}

string findSite(int64_t Offset) { return "leaq " + to_string(Offset) + "($1), %r11\n"; }

class LightX86 final : public LightAssembly {
  /// The hook finds the handle in the last four bytes of the addition.
  Snippet findPlace() const override {
    return {"movslq ${1:c}(%rip), %r11\nmovq %fs:(%r11), %r11\naddq ${1:c}+" +
                to_string(offsetof(layout::LightHandle, Offset)) + "(%rip), %r11\n" +
                callIf(Jump::IfNoCarry, 2),
            "={r11},i,i"};
  }
  const char *missHook() const override { return TALLY_ABI_NAME(light_miss); }
  Snippet findPlaceBriefly() const override {
    return {"leaq ${1:c}(%rip), %r11\ncallq ${2:c}", "={r11},i,i"};
  }

  bool addsToMemory() const override { return true; }
  Snippet count(llvm::StringRef /*Features*/, int64_t Offset) const override {
    return {"incq " + to_string(Offset) + "($0)", "r"};
  }
  Snippet countTarget(llvm::StringRef /*Features*/, int64_t Offset, bool Hashes) const override {
    auto Field = [](size_t At) { return to_string(At) + "(%r11), %eax\n"; };
    const string Compare = "cmpq %r10, (%r11,%rax)\n";
    const string Hash = "je 1f\nmovl " + Field(offsetof(LightSite, Multiplier)) +
                        "imulq %r10, %rax\nshrq $$32, %rax\nandl " +
                        Field(offsetof(LightSite, Mask)) + "addl " +
                        Field(offsetof(LightSite, Table)) + Compare;
    return {findSite(Offset) + "movl " + Field(offsetof(LightSite, Busiest)) + Compare +
                (Hashes ? Hash + callIf(Jump::IfNotEqual, 3) : "je 1f\ncallq ${3:c}\n") +
                "1: incq " + to_string(offsetof(layout::LightTarget, Calls)) + "(%r11,%rax)",
            "={r10},r,0,i,~{r11},~{rax}"};
  }
  Snippet countTargetBriefly(int64_t Offset) const override {
    return {findSite(Offset) + "callq ${3:c}", "={r10},r,0,i,~{r11},~{rax}"};
  }

  Snippet announce() const override {
    return {"leaq ${0:c}(%rip), %r11\ncallq ${2:c}", "i,{r10},i,~{r11}"};
  }
};

} // namespace

const LightAssembly &lightAssemblyForX86() {
  static const LightX86 Only;
  return Only;
}

} // namespace tally
