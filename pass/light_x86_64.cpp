// The light probes for x86-64. See light_assembly.h.

#include "pass/light_assembly.h"

namespace tally {
namespace {

using layout::LightSite;
using std::string;
using std::to_string;

/// A conditional call that takes no branch unless it calls: the branch goes into the middle of a
/// subtraction from eax, whose last five bytes are the call. All eight bytes are given as data, so
/// that no assembler changes their length.
string callIfNoCarry(unsigned HookOperand) {
  return ".long 0xe8810173, ${" + to_string(HookOperand) + ":c} - . - 4\n";
}

/// From the site in r11 and the target in r10 to r11 plus rax. The flags say if that is its entry.
string lookUp() {
  auto Field = [](size_t At) { return to_string(At) + "(%r11), %eax\n"; };
  return "movl " + Field(offsetof(LightSite, Multiplier)) +
         "imulq %r10, %rax\nshrq $$32, %rax\nandl " + Field(offsetof(LightSite, Mask)) + "addl " +
         Field(offsetof(LightSite, Table)) + "cmpq %r10, (%r11,%rax)\n";
}

class LightX86 final : public LightAssembly {
  /// The hook finds the handle in the last four bytes of the addition.
  Snippet findPlace() const override {
    return {assemblyForX86().findOffset(TALLY_ABI_NAME(light_word), "%r11") +
                "movq %fs:(%r11), %r11\naddq ${1:c}+" +
                to_string(offsetof(layout::LightHandle, Place)) + "(%rip), %r11\n" +
                callIfNoCarry(2) + "shlq $$" + to_string(layout::LightShift) + ", %r11",
            "={r11},i,i,~{rax}"};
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
    return {"leaq " + to_string(Offset) +
                "($1), %r11\nxorl %eax, %eax\ncmpq %r10, (%r11)\nje 1f\n" +
                (Hashes ? lookUp() + "je 1f\n" : "") + "callq ${3:c}\n1: incq " +
                to_string(offsetof(layout::LightTarget, Calls)) + "(%r11,%rax)",
            "={r10},r,0,i,~{r11},~{rax}"};
  }
  string findTarget() const override {
    return lookUp() + "jne 1f\nretq\n1: " + assemblyForX86().jumpTo(TALLY_ABI_NAME(light_target));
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
